import type { Dispatcher } from 'undici'
import type { Outcome } from '../../model/outcome.js'
import { CANCELLED, failure } from '../failure.js'
import { type Body, BODY_BYTES, decompressed, NO_BYTES, UNREAD } from './answer-body.js'
import { type AnswerHeaders, outcomeOf } from './answer.js'
import type { Connections } from './connections.js'
import { AddressRefused, causeOf } from './dialer.js'
import type { SignedRequest } from './signed-request.js'
import { type Heard, heardBefore } from './status-lines.js'

/** A connection that was already closing breaks within a round trip. A later break is the receiver's failure. */
const ROUND_TRIP = 1000
const ENOUGH = new Error('No more of the response is wanted.')

/** One attempt's request, and the reading of its answer. Messages name the origin alone: the rest may hold secrets. */
export class Exchange implements Dispatcher.DispatchHandler {
  /** Set once the request is written. */
  private controller?: Dispatcher.DispatchController
  private writtenAt = 0
  private status = 0
  private headers: AnswerHeaders = {}
  private readonly chunks: Buffer[] = []
  private bytes = 0
  private ended = false

  constructor(
    private readonly connections: Connections,
    private readonly request: SignedRequest,
    private readonly clock: { now(): number },
    private readonly settle: (outcome: Outcome) => void,
  ) {}

  /** A receiver that drops a request looks like a connection that was closing, so it may get this one twice. */
  send(): void {
    if (!this.ended) this.connections.send(this.request.options, this)
  }

  sendAtMostOnce(): void {
    this.controller = undefined
    if (!this.ended) this.connections.sendOnNewConnection(this.request.options, this)
  }

  /** Settles before it returns. Once the status has come, it is the answer, however the body ends. */
  abort(): void {
    if (this.status === 0) this.end(CANCELLED)
    else this.answer(this.headers['content-encoding'] ? UNREAD : this.received(false))
    this.controller?.abort(ENOUGH)
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    if (this.ended) return controller.abort(ENOUGH)
    this.controller = controller
    this.writtenAt = performance.now()
  }

  onResponseStart(_controller: unknown, status: number, headers: AnswerHeaders): void {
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
    this.readBody(true)
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.ended) return
    const heard = heardBefore(error)
    if (this.controller) this.status ||= heard?.status ?? 0
    if (this.status !== 0) return this.readBody(false)
    const { receiver, secrets } = this.request
    const masked = (text: string) => secrets?.mask(text) ?? text
    if (error instanceof AddressRefused) return this.end(failure('ADDRESS_REFUSED', masked(error.message), false))
    if (heard && this.wasClosing(heard)) return this.sendAtMostOnce()
    this.end(failure('NETWORK_ERROR', `No answer came from ${receiver}: ${masked(causeOf(error))}.`, true))
  }

  /** Only a connection that has served an earlier request can have been. */
  private wasClosing({ status, isSilentSinceReuse }: Heard): boolean {
    return this.controller ? isSilentSinceReuse && performance.now() - this.writtenAt < ROUND_TRIP : status !== 0
  }

  private received(isWhole: boolean): Body {
    return { bytes: this.bytes === 0 ? NO_BYTES : Buffer.concat(this.chunks), isWhole }
  }

  private readBody(isWhole: boolean): void {
    const encoding = this.headers['content-encoding']
    if (!encoding) return this.answer(this.received(isWhole))
    void decompressed(this.received(isWhole), String(encoding)).then((body) => this.answer(body))
  }

  private answer(body: Body): void {
    this.end(outcomeOf({ status: this.status, headers: this.headers, body }, this.request, this.clock))
  }

  private end(outcome: Outcome): void {
    if (this.ended) return
    this.ended = true
    this.settle(outcome)
  }
}
