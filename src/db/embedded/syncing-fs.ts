import fs from 'node:fs'
import { NodeFS } from '@electric-sql/pglite/nodefs'

/** The parts of Emscripten's file system that are needed here. */
interface Emscripten {
  FS: { isDir(mode: number): boolean }
  NODEFS: {
    tryFSOperation(operation: () => void): void
    stream_ops: {
      fsync?: (stream: { nfd: number; node: { mode: number } }) => number
      write: (stream: unknown, buffer: Uint8Array, offset: number, length: number, position: number) => number
    }
  }
}

function addSync(module: unknown): void {
  const { FS, NODEFS } = module as Emscripten
  NODEFS.stream_ops.fsync = ({ nfd, node }) => {
    // fdatasync leaves out only the file's times, and is what PostgreSQL itself uses for its log on Linux.
    if (!FS.isDir(node.mode)) NODEFS.tryFSOperation(() => fs.fdatasyncSync(nfd))
    else NODEFS.tryFSOperation(() => fs.fsyncSync(nfd))
    return 0
  }
}

/** A disk that fills up takes part of a write. PGlite overlooks that when it makes a database, and cuts files short. */
function completeWrites(module: unknown): void {
  const operations = (module as Emscripten).NODEFS.stream_ops
  const { write } = operations
  operations.write = (stream, buffer, offset, length, position) => {
    let done = 0
    while (done < length) done += write(stream, buffer, offset + done, length - done, position + done)
    return done
  }
}

/** PGlite's own file system answers fsync without doing anything. This one syncs. */
export class SyncingFS extends NodeFS {
  override async init(...args: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    const { emscriptenOpts } = await super.init(...args)
    return {
      emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addSync, completeWrites] },
    }
  }
}
