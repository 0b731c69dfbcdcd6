import { isUtf8 } from 'node:buffer'
import type { IncomingHttpHeaders } from 'node:http'
import { unescape } from 'node:querystring'
import { type CloudEvent, CONSTANTS, HTTP } from 'cloudevents'
import type { FastifyPluginAsync } from 'fastify'
import { isJsonObject, type Json } from '../model/json.js'
import { invalid } from '../model/refusal.js'
import type { App } from '../services/app.js'
import { publishEvent } from '../services/trigger-events/publish.js'
import { HttpError } from './http-error.js'
import { readJson } from './json-body.js'
import type { SignedIn } from './sign-in.js'

const REQUIRED = ['specversion', 'id', 'source', 'type']

const essenceOf = (contentType: unknown) =>
  typeof contentType === 'string' ? contentType.split(';')[0]!.trim().toLowerCase() : ''

/** JSON as its value, text as a string, and other bytes as a string in base64. */
function payloadOf(bytes: Buffer, contentType: unknown): Json {
  if (bytes.length === 0) return null
  if (/[/+]json$/.test(essenceOf(contentType))) return readJson(bytes) as Json
  return bytes.toString(isUtf8(bytes) && !bytes.includes(0) ? 'utf8' : 'base64')
}

/** The SDK would make up a missing id, and then a second delivery would start its runs again. */
function requireAttributes(valueOf: (name: string) => unknown, place: (name: string) => string): void {
  const missing = REQUIRED.find((name) => typeof valueOf(name) !== 'string' || valueOf(name) === '')
  if (missing) throw invalid([missing], `A CloudEvent needs this attribute. Send it as ${place(missing)}.`)
  if (valueOf('specversion') !== '1.0') throw invalid(['specversion'], 'Only CloudEvents 1.0 is read. Send "1.0".')
}

// The SDK reads the attributes. The data is read here: the SDK drops a 0 or a false, and knows few media types.
function readStructured(body: Buffer) {
  const envelope = readJson(body)
  if (!isJsonObject(envelope)) throw invalid([], 'A structured CloudEvent is one JSON object.')
  requireAttributes(
    (name) => envelope[name],
    (name) => `the string member "${name}"`,
  )
  const { data = null, data_base64: encoded, ...attributes } = envelope
  const event = HTTP.toEvent({ headers: { 'content-type': CONSTANTS.MIME_CE_JSON }, body: attributes }) as CloudEvent
  const payload = typeof encoded === 'string' ? payloadOf(Buffer.from(encoded, 'base64'), event.datacontenttype) : data
  return { event, payload }
}

/** The HTTP binding percent-encodes a header's value, and a receiver must first undo HTTP's own quoting. */
function attributeOf(header: string): string {
  const quoted = /^"(.*)"$/.exec(header)?.[1]
  return unescape(quoted?.replace(/\\(.)/g, '$1') ?? header)
}

function readBinary(headers: IncomingHttpHeaders, body: Buffer) {
  requireAttributes(
    (name) => headers[`ce-${name}`],
    (name) => `the header ce-${name}, or send the whole event as ${CONSTANTS.MIME_CE_JSON}`,
  )
  const attributes = Object.fromEntries(
    REQUIRED.map((name) => [`ce-${name}`, attributeOf(String(headers[`ce-${name}`]))]),
  )
  const event = HTTP.toEvent({ headers: attributes, body: undefined }) as CloudEvent
  return { event, payload: payloadOf(body, headers['content-type']) }
}

function readCloudEvent(headers: IncomingHttpHeaders, body: Buffer) {
  const type = essenceOf(headers['content-type'])
  if (type === CONSTANTS.MIME_CE_JSON) return readStructured(body)
  if (!type.startsWith(CONSTANTS.MIME_CE)) return readBinary(headers, body)
  throw new HttpError(415, 'BAD_REQUEST', `Send one event a request, as ${CONSTANTS.MIME_CE_JSON} or in binary mode.`)
}

export const cloudEventsRoute =
  (app: App, signedIn: SignedIn): FastifyPluginAsync =>
  async (http) => {
    http.removeAllContentTypeParsers()
    http.addContentTypeParser('*', { parseAs: 'buffer' }, async (_request: unknown, body: Buffer) => body)

    http.post<{ Params: { code: string }; Body?: Buffer }>(
      '/projects/:code/events',
      signedIn,
      async (request, reply) => {
        const { event, payload } = readCloudEvent(request.headers, request.body ?? Buffer.alloc(0))
        const { source, id: sourceEventId, type } = event
        const input = { projectCode: request.params.code, source, sourceEventId, type, payload }
        const { triggerEvent, deduplicated } = await publishEvent(app, request.caller, { input })
        return reply.code(deduplicated ? 200 : 202).send({ id: triggerEvent.id, deduplicated })
      },
    )
  }
