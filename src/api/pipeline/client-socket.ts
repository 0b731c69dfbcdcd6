import type { Duplex } from 'node:stream'
import { CloseCode } from 'graphql-ws'
import { WebSocket } from 'ws'
import type { Caller } from '../../access/caller.js'
import { LIMITS } from '../../model/limits.js'
import { Turns } from '../turns.js'
import { TOO_MANY_BYTES } from './limits.js'

const MESSAGE_TOO_BIG = 1009
const POLICY_VIOLATION = 1008
const BYTES_PER_WRITE = 64 * 1024

/** One client's socket: who it is, what it has running, and writes that wait for it to read. */
export class ClientSocket extends WebSocket {
  /** The TCP stream below, which can be corked. */
  stream!: Duplex
  caller?: Caller
  answeredPing = true
  /** By the client's id for each. */
  readonly operations = new Map<string, AbortController>()
  /** A turn lasts until the results have left, so nothing more is read for a client that has stopped reading. */
  readonly subscriptionTurns = new Turns()
  readonly queryTurns = new Turns()

  /** ws closes on an oversized message without saying why. */
  override close(code?: number, reason?: string | Buffer): void {
    this.abortOperations()
    super.close(code, code === MESSAGE_TOO_BIG ? TOO_MANY_BYTES : reason)
  }

  signOut(): void {
    this.close(CloseCode.Forbidden, 'UNAUTHENTICATED')
  }

  abortOperations(): void {
    for (const operation of this.operations.values()) operation.abort()
  }

  /** A client that asks without reading the answers is not heard until it has caught up. */
  sendMessage(message: string): Promise<void> {
    return new Promise((resolve) => {
      this.send(message, () => {
        if (this.isPaused) this.resume()
        resolve()
      })
      if (this.bufferedAmount > LIMITS.requestBytes) this.pause()
    })
  }

  /** Sends graphql-ws's `next` messages around results that are already JSON, many to a system call. */
  async sendResults(id: string, results: string[], signal: AbortSignal): Promise<void> {
    const head = `{"id":${JSON.stringify(id)},"type":"next","payload":`
    let next = 0
    while (next < results.length && !signal.aborted) {
      // Mutations take no turns, so their answers can pile up.
      if (this.bufferedAmount > LIMITS.unreadBytes) {
        return this.close(POLICY_VIOLATION, `More than the limit of ${LIMITS.unreadBytes / 2 ** 20} MiB is unread.`)
      }
      await new Promise((flushed) => {
        this.stream.cork()
        for (let bytes = 0, last = false; !last;) {
          const result = results[next++]!
          bytes += result.length
          last = next === results.length || bytes >= BYTES_PER_WRITE
          this.send(`${head}${result}}`, last ? flushed : undefined)
        }
        this.stream.uncork()
      })
    }
  }
}
