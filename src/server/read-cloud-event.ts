// CloudEvents 1.0 over HTTP. Its SDK is not used: that makes up a missing id, drops a 0 or a false, and decodes no header.
import { isUtf8 } from 'node:buffer'
import type { IncomingHttpHeaders } from 'node:http'
import { MIMEType } from 'node:util'
import { z } from 'zod'
import { isJsonObject, type Json, type JsonObject } from '../model/json.js'
import { parseKeepingDigits } from '../model/json-text.js'
import { invalid } from '../model/refusal.js'
import { quoted } from '../model/text.js'
import { HttpError } from './http-error.js'
import { readJson } from './json-body.js'

const ANY_FORMAT = 'application/cloudevents'
const JSON_FORMAT = `${ANY_FORMAT}+json`
const TEXT_TYPES = /^text\/|[/+-](xml|yaml|ndjson|form-urlencoded)$/
const BASE64 = z.base64()

function mediaTypeOf(contentType: unknown): MIMEType {
  try {
    return new MIMEType(String(contentType ?? 'application/octet-stream'))
  } catch {
    throw invalid(['datacontenttype'], 'This is no media type. Write it like application/json.')
  }
}

/** The media type alone decides, or a reader could not tell whether a payload is in base64. */
function payloadOf(bytes: Buffer, { essence, params }: MIMEType): Json {
  if (bytes.length === 0) return null
  if (/[/+]json$/.test(essence)) return readJson(bytes, parseKeepingDigits)
  if (!TEXT_TYPES.test(essence) && !params.has('charset')) return bytes.toString('base64')
  const charset = params.get('charset') ?? 'utf-8'
  try {
    return new TextDecoder(charset, { fatal: true }).decode(bytes)
  } catch {
    throw invalid(['data'], `It cannot be read as ${quoted(charset)}. Send UTF-8, or name the charset in its type.`)
  }
}

function structuredPayload({ data = null, data_base64: encoded = null, datacontenttype }: JsonObject): Json {
  if (encoded === null) return data
  if (data !== null) throw invalid(['data_base64'], 'The event has "data" too. Keep one of the two.')
  const base64 = BASE64.safeParse(encoded)
  if (!base64.success) throw invalid(['data_base64'], 'This is not base64. Encode it, or send it as "data".')
  return payloadOf(Buffer.from(base64.data, 'base64'), mediaTypeOf(datacontenttype))
}

/** Undoes HTTP's quoting, and then one round of percent-encoding. Node gives a header's bytes as Latin-1. */
function decodeHeader(name: string, header: string): string {
  const unquoted = /^"(.*)"$/.exec(header)?.[1]?.replace(/\\(.)/g, '$1') ?? header
  const bytes = Buffer.from(
    unquoted.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16))),
    'latin1',
  )
  // Mending it could give two events one id.
  if (!isUtf8(bytes)) throw invalid([name], 'It is not UTF-8. Percent-encode its UTF-8 bytes, and write a % as %25.')
  return bytes.toString()
}

function readAttributes(valueOf: (name: string) => unknown, place: (name: string) => string) {
  const required = (name: string) => {
    const value = valueOf(name)
    if (typeof value === 'string' && value !== '') return value
    throw invalid([name], `A CloudEvent needs this attribute. Send it as ${place(name)}.`)
  }
  if (required('specversion') !== '1.0') throw invalid(['specversion'], 'Only CloudEvents 1.0 is read. Send "1.0".')
  return { sourceEventId: required('id'), source: required('source'), type: required('type') }
}

function readStructured(body: Buffer) {
  const envelope = readJson(body, parseKeepingDigits)
  if (!isJsonObject(envelope)) throw invalid([], 'A structured CloudEvent is one JSON object.')
  const attributes = readAttributes(
    (name) => envelope[name],
    (name) => `the string member "${name}"`,
  )
  return { ...attributes, payload: structuredPayload(envelope) }
}

function readBinary(headers: IncomingHttpHeaders, body: Buffer, mediaType: MIMEType) {
  const attributes = readAttributes(
    (name) => decodeHeader(name, String(headers[`ce-${name}`] ?? '')),
    (name) => `the header ce-${name}, or send the whole event as ${JSON_FORMAT}`,
  )
  return { ...attributes, payload: payloadOf(body, mediaType) }
}

/** One event in structured or binary mode, in the terms of `publishEvent`. */
export function readCloudEvent(headers: IncomingHttpHeaders, body: Buffer) {
  const mediaType = mediaTypeOf(headers['content-type'])
  if (mediaType.essence === JSON_FORMAT) return readStructured(body)
  if (!mediaType.essence.startsWith(ANY_FORMAT)) return readBinary(headers, body, mediaType)
  throw new HttpError(415, 'BAD_REQUEST', `Send one event a request, as ${JSON_FORMAT} or in binary mode.`)
}
