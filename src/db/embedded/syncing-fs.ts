import fs from 'node:fs'
import { NodeFS } from '@electric-sql/pglite/nodefs'

/** The parts of Emscripten's file system that are needed here. */
interface Emscripten {
  FS: { isDir(mode: number): boolean }
  NODEFS: {
    tryFSOperation(operation: () => void): void
    stream_ops: { fsync?: (stream: { nfd: number; node: { mode: number } }) => number }
  }
}

function addSync(module: unknown): void {
  const { FS, NODEFS } = module as Emscripten
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    // fdatasync leaves out only the file's times, and is what PostgreSQL itself uses for its log on Linux.
    if (!FS.isDir(node.mode)) NODEFS.tryFSOperation(() => fs.fdatasyncSync(nfd))
    else if (process.platform !== 'win32') NODEFS.tryFSOperation(() => fs.fsyncSync(nfd))
    return 0
  }
}

/** PGlite's own file system answers fsync without doing anything. This one syncs. */
export class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args)
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addSync] } }
  }
}
