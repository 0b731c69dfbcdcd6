import { isDeepStrictEqual } from 'node:util'
import { checkEndpoint, rateOf } from '../../catalog/endpoints.js'
import type { Endpoint } from '../../db/entities/config.js'
import { type Headers, hideHeaders } from '../../model/headers.js'
import { isJsonObject, type JsonObject, readDocument, withoutBlanks } from '../../model/json.js'
import { forbidden, invalid } from '../../model/refusal.js'
import { anyNamesSecret, namesSecret } from '../../model/secrets.js'
import { checkTemplates, hasTemplate, render } from '../../model/template.js'
import { quoted, readName } from '../../model/text.js'
import type { Traits } from '../contract.js'
import { originOf, readHttpUrl, withOriginOnly } from '../http-url.js'
import { fieldsOf, type Kind } from '../kind.js'
import { IN_PROCESS } from '../traits.js'
import { CONNECTIONS_PER_ORIGIN } from './connections.js'
import { MAILS_AT_ONCE } from './mailer.js'
import {
  checkHeaderSecrets,
  checkLiteralAddress,
  DEFAULT_EVENT,
  QUEUE,
  queueOf,
  readRequestHeaders,
  sendsBody,
} from './request-parts.js'
import { Sender } from './sender.js'
import type { OutboundInput, OutboundTarget } from './target.js'

const METHODS = ['POST', 'PUT', 'PATCH', 'DELETE', 'GET', 'HEAD', 'OPTIONS']
const ENDPOINT_FIELD = ['endpoint']
const MAIL_QUEUE = queueOf('mailto:')

export const REQUEST: Traits = {
  ...IN_PROCESS,
  startToCloseTimeout: 30_000,
  // A receiver's status is its answer, even if the time ran out while its body was being read.
  keepsLateResult: true,
  // The next request then has the connection before it goes idle, which spares the client a check of it.
  startsNextAtOnce: true,
}

function readMethod(given: string): string {
  const method = given.trim().toUpperCase()
  if (METHODS.includes(method)) return method
  throw invalid(['method'], `${quoted(given)} is not a method that can be sent. Use one of ${METHODS.join(', ')}.`)
}

function checkAccepts({ code, enabled, events, format }: Endpoint, event = DEFAULT_EVENT, isMessage = false): void {
  if (format === 'EMAIL' && !isMessage)
    throw invalid(ENDPOINT_FIELD, `The endpoint ${quoted(code)} sends e-mail. Name it in alertTo or in a notify rule.`)
  if (!enabled) throw invalid(ENDPOINT_FIELD, `The endpoint ${quoted(code)} is disabled. Ask an admin to enable it.`)
  if (events.length === 0 || events.includes(event)) return
  throw invalid(
    ['event'],
    `The endpoint ${quoted(code)} does not accept the event ${quoted(event)}. Use one of: ${events.join(', ')}.`,
  )
}

/** Stored header values are kept only for the same receiver, or an edit could send them elsewhere. */
const receiverOf = ({ url, endpoint }: Pick<OutboundTarget, 'url' | 'endpoint'>) =>
  url === undefined ? `endpoint ${endpoint}` : originOf(url)

/** In `unvouched`, a null keeps a value that no admin wrote, and so none can be taken to have read. */
function checkMayUseSecrets(headers: Headers, isAdmin: boolean, unvouched: unknown): void {
  const isUnseen = (name: string) => isJsonObject(unvouched) && unvouched[name] === null
  const name = Object.keys(headers).find((name) => namesSecret(headers[name]!) && (!isAdmin || isUnseen(name)))
  if (name === undefined) return checkHeaderSecrets(headers, ['headers'])
  throw forbidden(
    ['headers', name],
    `The header ${quoted(name)} names a secret, so only an admin writes this request. Save it back unchanged, or ask an admin for an endpoint that has the header.`,
  )
}

const withoutTrust = ({ trusted, ...target }: OutboundTarget) => target

export const outbound: Kind<OutboundInput, OutboundTarget> = {
  type: 'OUTBOUND',
  member: 'outbound',

  read(input, stored, { configCache, principal }, roots) {
    if ((input.url == null) === (input.endpoint == null)) {
      throw invalid([input.url == null ? 'url' : 'endpoint'], 'Give exactly one of `url` and `endpoint`.')
    }
    const url = input.url == null ? undefined : readHttpUrl(input.url, ['url'])
    const endpoint = input.endpoint?.trim()
    const event = input.event == null ? undefined : readName(input.event, ['event']).trim()
    if (endpoint !== undefined) checkAccepts(checkEndpoint(configCache, principal, endpoint, ENDPOINT_FIELD), event)

    const method = input.method == null ? undefined : readMethod(input.method)
    const body = readDocument(input.body, ['body'])
    if (body !== null && !sendsBody(method)) {
      throw invalid(['body'], `A ${method} request has no body. Leave it out, or use POST.`)
    }
    checkTemplates(body, { ...roots, input: true }, ['body'])
    const kept = stored && receiverOf(stored) === receiverOf({ url, endpoint }) ? stored.headers : undefined
    const headers = readRequestHeaders(input.headers, kept, ['headers'])

    const target = withoutBlanks<OutboundTarget>({ type: 'OUTBOUND', url, endpoint, event, method, headers, body })
    // Saving it back is not writing it: that neither grants trust nor takes it away.
    if (stored && isDeepStrictEqual(target, withoutTrust(stored))) return stored
    const usesSecrets = anyNamesSecret(headers)
    if (usesSecrets) checkMayUseSecrets(headers!, principal.isAdmin, stored?.trusted ? null : input.headers)
    if (url !== undefined) checkLiteralAddress(url, principal.isAdmin, ['url'])
    else if (!usesSecrets) return target
    return principal.isAdmin ? { ...target, trusted: true } : target
  },

  asInput: (target) =>
    withoutBlanks<JsonObject>({ ...fieldsOf(withoutTrust(target)), headers: hideHeaders(target.headers) }),
  redacted: withOriginOnly,

  admit(stored, firing) {
    const endpoint =
      stored.endpoint === undefined
        ? undefined
        : checkEndpoint(firing.configCache, firing.principal, stored.endpoint, ENDPOINT_FIELD, 'fired')
    if (endpoint) checkAccepts(endpoint, stored.event, stored.message !== undefined)
    const target = hasTemplate(stored.body)
      ? { ...stored, body: render(stored.body!, () => firing.scope(), ['body']) }
      : stored
    const input = firing.input ?? null
    return endpoint?.price ? { target, input, price: endpoint.price } : { target, input }
  },

  route(target, configCache) {
    const endpoint = target.endpoint === undefined ? undefined : configCache.endpoints.get(target.endpoint)
    const url = target.url ?? endpoint?.url
    const queue = url === undefined ? QUEUE : queueOf(url)
    return !endpoint || !rateOf(endpoint)
      ? { queue, traits: REQUEST }
      : { queue, traits: REQUEST, ratedEndpoint: endpoint.code }
  },

  templated: (target) => target.body,
  isPriced: ({ endpoint }, { endpoints }) => endpoint !== undefined && (endpoints.get(endpoint)?.price ?? 0) > 0,
  sparesAgentQuotas: true,

  executor(parts) {
    const sender = new Sender(parts)
    return {
      serves: (queue) => queue.startsWith(QUEUE),
      poolOf: (queue) => ({ key: queue, size: queue === MAIL_QUEUE ? MAILS_AT_ONCE : CONNECTIONS_PER_ORIGIN }),
      prepare: (attempt, target, at) => sender.prepare(attempt, target, at),
      attempt: (attempt, target, done) => sender.send(attempt, target, (outcome) => done(attempt, outcome)),
      async sendMessage(code, message, signal) {
        const endpoint = parts.configCache.endpoints.get(code)
        if (!endpoint) throw invalid(ENDPOINT_FIELD, `The endpoint ${quoted(code)} was deleted.`)
        checkAccepts(endpoint, message.type, true)
        return sender.sendMessage({ type: 'OUTBOUND', endpoint: code, message }, signal)
      },
      close: () => sender.close(),
    }
  },
}
