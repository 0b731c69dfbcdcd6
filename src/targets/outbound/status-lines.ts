// Reads each answer's status line ahead of undici, which closes the connection at a `100 Continue` that it did not ask
// for, and tells of no status unless all the headers after it are in order.
import { subscribe } from 'node:diagnostics_channel'
import type { Socket } from 'node:net'

export const HEADER_BYTES = 256 * 1024
const STATUS_LINE = /^[\r\n]*HTTP\/1\.\d (\d{3})/
const STATUS_LINE_BYTES = 32
const END_OF_HEADERS = /[^\r\n]\r?\n\r?\n/

/** What a connection has heard since its latest request was written. */
export interface Heard {
  /** The final status, or 0. */
  status: number
  /** Nothing at all, on a connection that was kept alive after an earlier answer. */
  isSilentSinceReuse: boolean
}

class StatusLines implements Heard {
  status = 0
  isSilentSinceReuse = false
  private isAwaited = false
  /** What has come of a status line, or of an interim answer. */
  private held = ''

  expect(): void {
    this.isSilentSinceReuse = this.status !== 0
    this.status = 0
    this.isAwaited = true
  }

  readonly read = (chunk: Buffer): void => {
    if (!this.isAwaited) return
    this.isSilentSinceReuse = false
    for (let text = this.held + chunk.toString('latin1'); ;) {
      const line = STATUS_LINE.exec(text)
      const status = line ? Number(line[1]) : 0
      if (status === 100) {
        // In the chunk itself, 100 becomes 102, which means as little and which undici passes over.
        const lastDigit = chunk.length - text.length + line![0].length - 1
        if (lastDigit >= 0) chunk.write('2', lastDigit)
      }
      const isInterim = line !== null && status < 200
      const end = isInterim && END_OF_HEADERS.exec(text)
      if (end) {
        text = text.slice(end.index + end[0].length)
        continue
      }
      if (status >= 200) this.status = status
      this.isAwaited = status < 200 && text.length < (isInterim ? HEADER_BYTES : STATUS_LINE_BYTES)
      this.held = this.isAwaited ? text : ''
      return
    }
  }
}

const bySocket = new WeakMap<Socket, StatusLines>()
const byError = new WeakMap<Error, Heard>()

subscribe('undici:client:sendHeaders', (message) => bySocket.get((message as { socket: Socket }).socket)?.expect())

/** A paused socket emits each chunk as it is read, before the reader has it. */
export function watchStatusLines(socket: Socket): Socket {
  const lines = new StatusLines()
  bySocket.set(socket, lines)
  return socket
    .pause()
    .on('data', lines.read)
    .on('error', (error) => byError.set(error, lines))
}

/** For the error with which a connection broke. */
export const heardBefore = (error: Error): Heard | undefined => byError.get(error)
