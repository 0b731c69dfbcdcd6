import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import { readNames, savedField } from '../../catalog/saved-fields.js'
import { Secrets } from '../../catalog/secrets.js'
import { Endpoint } from '../../db/entities/config.js'
import type { EndpointFormat } from '../../model/enums.js'
import { readAtLeast } from '../../model/execution.js'
import type { Optional } from '../../model/inputs.js'
import { invalid, within } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import { newWebhookSecret, retireSecret } from '../../model/webhook-secret.js'
import { originOf, readEndpointUrl } from '../../targets/http-url.js'
import { checkRoutingKey, checkUrl } from '../../targets/outbound/formats/check.js'
import { checkHeaderSecrets, readRequestHeaders } from '../../targets/outbound/request-parts.js'
import type { App } from '../app.js'
import { existsAlready, type SaveArgs } from '../create-only.js'
import { mutate } from '../mutate.js'
import { endpointAsInput } from './as-input.js'

export type SaveEndpointInput = { code: string } & Optional<{
  url: string
  format: EndpointFormat
  routingKey: string
  enabled: boolean
  headers: unknown
  events: string[]
  price: number
  ratePerMinute: number
  groups: string[]
  rotateSecret: boolean
}>

/** Where its messages go, and how they are worded. What a save leaves as it is needs no secret to be at hand. */
function readReceiver(input: SaveEndpointInput, stored: Endpoint | undefined) {
  const format = savedField<EndpointFormat, EndpointFormat>(input.format, stored?.format, 'STANDARD', (given) => given)
  const given = input.url === undefined ? stored?.url : input.url
  if (given == null) throw invalid(['url'], 'An endpoint needs a URL. Give one.')
  if (format === stored?.format && input.url === undefined && input.routingKey === undefined)
    return { url: given, format, routingKey: stored.routingKey }
  const url = readEndpointUrl(given, ['url'], (filled) => checkUrl(format, filled))
  // As with headers, a stored key is not sent to another origin.
  const kept = format === stored?.format && originOf(stored.url) === originOf(url) ? stored.routingKey : null
  const routingKey = savedField(input.routingKey, kept, null, (key) => readName(key, ['routingKey']).trim())
  const secrets = new Secrets(['routingKey'])
  checkRoutingKey(format, secrets.fillUrl(url), routingKey && secrets.fill(routingKey))
  return { url, format, routingKey }
}

function readSettings(input: SaveEndpointInput, stored: Endpoint | undefined) {
  const { url, format, routingKey } = readReceiver(input, stored)
  const sameOrigin = stored !== undefined && originOf(stored.url) === originOf(url)
  if (stored?.headers && !sameOrigin && input.headers === undefined) {
    throw invalid(
      ['headers'],
      "The URL's origin changes, and the stored header values are not sent to another. Give them again, or null for none.",
    )
  }
  const kept = sameOrigin ? (stored.headers ?? undefined) : undefined
  const headers = savedField(input.headers, kept, null, (given) => readRequestHeaders(given, kept, ['headers']) ?? null)
  if (input.headers) checkHeaderSecrets(headers ?? undefined, ['headers'])
  if (format === 'EMAIL' && headers) throw invalid(['headers'], 'The format EMAIL sends no headers. Give null.')
  return {
    url,
    format,
    routingKey,
    enabled: savedField(input.enabled, stored?.enabled, true, Boolean),
    headers,
    events: savedField(input.events, stored?.events, [], (events) => readNames(events, ['events'])),
    price: savedField(input.price, stored?.price, 0, (price) => readAtLeast(price, 0, ['price'])!),
    ratePerMinute: savedField(input.ratePerMinute, stored?.ratePerMinute, null, (rate) =>
      readAtLeast(rate, 1, ['ratePerMinute'])!,
    ),
    groups: savedField(input.groups, stored?.groups, [], (groups) => readNames(groups, ['groups'])),
  }
}

function secretsOf(stored: Endpoint | undefined, rotate: boolean, now: number) {
  if (!stored) return { secret: newWebhookSecret(), oldSecret: null, oldSecretUntil: null }
  const { secret, oldSecret, oldSecretUntil } = stored
  if (!rotate) return { secret, oldSecret, oldSecretUntil }
  return { secret: newWebhookSecret(), ...retireSecret(secret, now) }
}

export const readEndpoint = (code: string, input: SaveEndpointInput, stored: Endpoint | undefined, now: number) => ({
  code,
  ...readSettings(input, stored),
  ...secretsOf(stored, input.rotateSecret ?? false, now),
})

export function saveEndpoint(app: App, caller: Caller, { input, createOnly }: SaveArgs<SaveEndpointInput>) {
  const mutation = { operation: 'saveEndpoint', subject: input.code, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const code = readCode(input.code, ['input', 'code'])
    const stored = uow.configCache.endpoints.get(code)
    if (createOnly && stored) throw existsAlready('endpoint', code, 'code')
    const endpoint = uow.saveConfig(
      Endpoint,
      within(['input'], () => readEndpoint(code, input, stored, uow.now)),
    )
    const isNew = endpoint.secret !== stored?.secret
    // A URL's path and query often hold a token.
    audit.changes = { ...endpointAsInput(endpoint), url: originOf(endpoint.url), newSecret: isNew }
    return { endpoint, secret: isNew ? endpoint.secret : null }
  })
}
