// What a receiver's answer means for the attempt.
import { parseKeepingDigits } from '../../model/json-text.js'
import { type Json, readDocument } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import type { Outcome } from '../../model/outcome.js'
import { storable } from '../../model/text.js'
import { failure } from '../failure.js'
import { type Body, BODY_BYTES, textOf } from './answer-body.js'
import { withoutEchoes } from './echoes.js'
import type { SignedRequest } from './signed-request.js'

export type AnswerHeaders = Record<string, string | string[] | undefined>

export interface Answer {
  status: number
  headers: AnswerHeaders
  /** Decompressed. */
  body: Body
}

const LONGEST_RETRY_AFTER = 24 * 3_600_000
const ENDS_WITH_ZONE = /([a-z]|[+-]\d\d:?\d\d)$/i

const isRetried = (status: number) => status >= 500 || status === 408 || status === 425 || status === 429

function retryAfterOf(header: AnswerHeaders[string], now: number): number | undefined {
  const text = [header].flat()[0]?.trim() ?? ''
  // HTTP's asctime form names no zone, and means GMT.
  const wait = /^\d+(\.\d+)?$/.test(text)
    ? Math.ceil(Number(text) * 1000)
    : Date.parse(ENDS_WITH_ZONE.test(text) ? text : `${text} GMT`) - now
  return wait > 0 ? Math.min(wait, LONGEST_RETRY_AFTER) : undefined
}

function maskedText({ headers, body }: Answer, { secrets }: SignedRequest): { text: string; isWhole: boolean } {
  const read = textOf(body, String(headers['content-type']))
  return secrets ? { ...read, text: secrets.mask(read.text, read.isWhole) } : read
}

function outputOf(answer: Answer, request: SignedRequest): Json {
  const { status, headers, body } = answer
  if (body.isWhole && body.bytes.length === 0) return { status, body: '' }
  const contentType = String(headers['content-type'])
  const { text, isWhole } = maskedText(answer, request)
  if (isWhole && (/json/i.test(contentType) || /^\s*[[{]/.test(text))) {
    try {
      return readDocument({ status, body: parseKeepingDigits(text) }, [])
    } catch {
      // It is not JSON after all, or not JSON that can be stored. The request was still delivered.
    }
  }
  // Escapes make the stored text longer than the received one.
  for (let length = text.length; ;) {
    const kept = storable(text, length)
    const bytes = Buffer.byteLength(JSON.stringify(kept)) - 2
    if (bytes <= BODY_BYTES)
      return { status, body: kept, ...((!isWhole || length < text.length) && { truncated: true }) }
    length = Math.floor((length * BODY_BYTES) / bytes)
  }
}

function messageOf(answer: Answer, request: SignedRequest): string {
  const { status } = answer
  const opening = `${request.receiver} answered with status ${status}`
  // A redirect's body repeats its Location, which may be as secret as the URL.
  if (status < 400) return `${opening}. Redirects are not followed: give the final URL.`
  const { text, isWhole } = maskedText(answer, request)
  const explanation = withoutEchoes(text.trim(), request)
  if (explanation === '') return `${opening}.`
  const message = `${opening}: ${explanation}`
  const fits = Math.max(message.length, text.length) <= LIMITS.textLength
  return isWhole && fits ? message : `${message.slice(0, LIMITS.textLength - 1)}…`
}

export function outcomeOf(answer: Answer, request: SignedRequest, clock: { now(): number }): Outcome {
  const { status, headers } = answer
  if (status < 300) return { kind: 'succeeded', output: outputOf(answer, request) }
  const failed = failure(`HTTP_${status}`, messageOf(answer, request), isRetried(status))
  const retryAfter = failed.retryable ? retryAfterOf(headers['retry-after'], clock.now()) : undefined
  return retryAfter === undefined ? failed : { ...failed, retryAfter }
}
