// Node gives a child sockets for its streams, and Linux opens no socket by a path such as /dev/stderr.
import { execFile } from 'node:child_process'
import { closeSync, constants, openSync } from 'node:fs'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import { promisify } from 'node:util'

const { O_NONBLOCK, O_RDONLY, O_WRONLY } = constants

export interface StandardStreams {
  /** The child's input, output and error. */
  descriptors: number[]
  stdout: Readable
  stderr: Readable
  /** Closes this process's copies of the child's ends. Until then the outputs cannot end. */
  release(): void
  close(): void
}

/**
 * Two pipes, and a file with the input: to open a named pipe again would wait for a writer that has gone. None of
 * them still has a name when this returns.
 */
export async function openStandardStreams(input: string): Promise<StandardStreams> {
  const descriptors: number[] = []
  const readers: Socket[] = []
  const release = () => descriptors.splice(0).forEach((descriptor) => closeSync(descriptor))
  const close = () => {
    release()
    for (const reader of readers) reader.destroy()
  }
  function openPipe(path: string): Socket {
    // The reading end first, or opening the other would block.
    const reader = new Socket({ fd: openSync(path, O_RDONLY | O_NONBLOCK), readable: true, writable: false })
    readers.push(reader)
    descriptors.push(openSync(path, O_WRONLY))
    return reader
  }

  const folder = await mkdtemp(join(tmpdir(), 'punctual-'))
  try {
    await writeFile(join(folder, 'in'), input)
    await promisify(execFile)('mkfifo', ['out', 'err'], { cwd: folder })
    descriptors.push(openSync(join(folder, 'in'), O_RDONLY))
    return { descriptors, stdout: openPipe(join(folder, 'out')), stderr: openPipe(join(folder, 'err')), release, close }
  } catch (error) {
    close()
    throw error
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
