import { Duplex } from 'node:stream'
import type { DatabaseThread } from './database-thread.js'
import { transferable } from './messages.js'

let links = 0

/** What pg takes for a socket: it carries the protocol's bytes to the database's thread and back. */
export class ThreadSocket extends Duplex {
  private readonly link = ++links
  private thread: DatabaseThread | undefined

  constructor(private readonly reach: () => Promise<DatabaseThread>) {
    super()
  }

  private readonly onBytes = (link: number, bytes: Uint8Array) => {
    if (link === this.link) this.push(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length))
  }

  private readonly onEnded = (cause: Error) => void this.destroy(cause)

  connect(): void {
    this.reach().then((thread) => {
      if (this.destroyed) return
      this.thread = thread.on('bytes', this.onBytes).on('ended', this.onEnded)
      this.emit('connect')
    }, this.onEnded)
  }

  setNoDelay(): void {}

  // pg's pool calls it on a connection that it takes out.
  ref(): void {}

  override _read(): void {}

  /** pg writes whole messages, and corks those of one query, so PGlite never sees half of one. */
  override _writev(writes: { chunk: Buffer }[], done: () => void): void {
    const bytes = transferable(writes.map(({ chunk }) => chunk))
    this.thread?.post({ kind: 'bytes', link: this.link, bytes }, [bytes.buffer])
    done()
  }

  override _final(done: () => void): void {
    done()
    this.destroy()
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.thread?.off('bytes', this.onBytes).off('ended', this.onEnded)
    done(error)
  }
}
