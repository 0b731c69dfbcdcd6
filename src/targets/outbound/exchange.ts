import type { Client, Dispatcher } from 'undici'
import { type Json, readDocument } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import { storable } from '../../model/text.js'
import { CANCELLED, failure } from '../failure.js'
import { AddressRefused, type Connections } from './connections.js'

type ResponseHeaders = Record<string, string | string[] | undefined>

/** Leaves room in the output for `status` and the keys. */
const BODY_BYTES = LIMITS.documentBytes - 64
const LONGEST_RETRY_AFTER = 24 * 3_600_000
const ENOUGH = new Error('The response has been read up to its cap.')

const isRetried = (status: number) => status >= 500 || status === 408 || status === 425 || status === 429

function retryAfterOf(header: ResponseHeaders[string], now: number): number | undefined {
  const text = String(header).trim()
  const wait = /^\d+$/.test(text) ? Number(text) * 1000 : Date.parse(text) - now
  return wait > 0 ? Math.min(wait, LONGEST_RETRY_AFTER) : undefined
}

function outputOf(status: number, received: Buffer, contentType: ResponseHeaders[string]): Json {
  const text = new TextDecoder().decode(received.subarray(0, BODY_BYTES), { stream: received.length > BODY_BYTES })
  if (received.length <= BODY_BYTES && (/json/i.test(String(contentType)) || /^\s*[[{]/.test(text))) {
    try {
      return readDocument({ status, body: JSON.parse(text) }, [])
    } catch {
      // It is not JSON after all, or not JSON that can be stored. The request was still delivered.
    }
  }
  // Escapes make the stored text longer than the received one.
  for (let length = text.length; ;) {
    const body = storable(text, length)
    const bytes = Buffer.byteLength(JSON.stringify(body)) - 2
    if (bytes <= BODY_BYTES) return { status, body }
    length = Math.floor((length * BODY_BYTES) / bytes)
  }
}

/** One request, and its response turned into an outcome. Messages name the origin alone: the rest may hold secrets. */
export class Exchange implements Dispatcher.DispatchHandler {
  private status = 0
  private headers: ResponseHeaders = {}
  private readonly chunks: Buffer[] = []
  private bytes = 0
  private ended = false
  private readonly client: Client

  constructor(
    private readonly connections: Connections,
    private readonly origin: string,
    private readonly clock: { now(): number },
    private readonly settle: (outcome: Outcome) => void,
  ) {
    this.client = connections.take(origin)
  }

  send(options: Dispatcher.DispatchOptions): void {
    if (!this.ended) this.client.dispatch(options, this)
  }

  abort(): void {
    this.end(CANCELLED)
  }

  /** undici knows the present form of a handler by this method. */
  onRequestStart(): void {}

  onResponseStart(_controller: unknown, status: number, headers: ResponseHeaders): void {
    if (status < 200) return
    this.status = status
    this.headers = headers
  }

  onResponseData(controller: Dispatcher.DispatchController, chunk: Buffer): void {
    this.chunks.push(chunk)
    this.bytes += chunk.length
    if (this.bytes > BODY_BYTES) controller.abort(ENOUGH)
  }

  onResponseEnd(): void {
    this.end(this.answer(), true)
  }

  onResponseError(_controller: unknown, error: NodeJS.ErrnoException): void {
    // Once the status has come, it is the answer, however the body ends.
    if (this.status !== 0) return this.end(this.answer())
    if (error instanceof AddressRefused) return this.end(failure('ADDRESS_REFUSED', error.message, false))
    const cause = error.code === 'UND_ERR_SOCKET' ? 'the connection was closed' : (error.code ?? error.name)
    this.end(failure('NETWORK_ERROR', `No answer came from ${this.origin}: ${cause}.`, true))
  }

  private answer(): Outcome {
    const { status, headers } = this
    if (status < 300) {
      const output =
        this.bytes === 0 ? { status, body: '' } : outputOf(status, Buffer.concat(this.chunks), headers['content-type'])
      return { kind: 'succeeded', output }
    }
    const cure = status < 400 ? ' Redirects are not followed: give the final URL.' : ''
    const failed = failure(`HTTP_${status}`, `${this.origin} answered with status ${status}.${cure}`, isRetried(status))
    const retryAfter = failed.retryable ? retryAfterOf(headers['retry-after'], this.clock.now()) : undefined
    return retryAfter === undefined ? failed : { ...failed, retryAfter }
  }

  private end(outcome: Outcome, isWhole = false): void {
    if (this.ended) return
    this.ended = true
    // After some failures, such as a certificate for another name, a client sends nothing more.
    if (isWhole) this.connections.giveBack(this.origin, this.client)
    else this.connections.discard(this.client)
    this.settle(outcome)
  }
}
