// The request of an outbound attempt, signed as Standard Webhooks specifies.
import { createHmac, createSecretKey, type KeyObject } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import { Secrets } from '../../catalog/secrets.js'
import type { ConfigCache } from '../../db/config-cache.js'
import type { User } from '../../db/entities/credentials.js'
import { ownerOf } from '../../model/definition.js'
import type { Headers } from '../../model/headers.js'
import { originalRunIdOf } from '../../model/lineage.js'
import { anyNamesSecret, namesSecret } from '../../model/secrets.js'
import { signingKeyOf, signingSecrets } from '../../model/webhook-secret.js'
import { burstInstant } from '../burst-instant.js'
import type { Attempt } from '../contract.js'
import { fillHttpUrl, originOf } from '../http-url.js'
import { messageBody } from './formats/body.js'
import { DEFAULT_EVENT, destinationOf, fillHeader, sendsBody } from './request-parts.js'
import type { OutboundTarget } from './target.js'

/** An outbound attempt's request, ready to send. */
export interface SignedRequest {
  /** Whether it may reach a private address. */
  trusted: boolean
  /** `headers` has names and values in turn. */
  options: { origin: string; path: string; method: string; headers: string[]; body: Buffer }
  /** Those among them that an admin set, as they are saved. */
  endpointHeaders?: Headers | null
  /** Its origin as messages name it: by the placeholder, where a secret is a part of it. */
  receiver: string
  /** Those that were filled in, if any. */
  secrets: Secrets | null
  signedAt: number
  /** The secrets and the endpoint are as of this version. */
  configVersion: number
  /** The user whose secret signed it, as cached then. Null where an endpoint's did. */
  user: User | null
}

const firedText = burstInstant()
const scheduledText = burstInstant()

function bodyOf({ run, definition, number, input }: Attempt, target: OutboundTarget, contentType: string): string {
  if (!sendsBody(target.method)) return ''
  if (typeof target.body === 'string' && !/json/i.test(contentType)) return target.body
  if (target.body !== undefined) return JSON.stringify(target.body)
  return JSON.stringify({
    type: target.event ?? DEFAULT_EVENT,
    timestamp: firedText(run.firedAt),
    data: {
      activityId: run.activityId,
      key: definition.key ?? null,
      runId: run.id,
      originalRunId: originalRunIdOf(run),
      scheduledAt: scheduledText(run.scheduledAt),
      attempt: number,
      input,
      metadata: definition.metadata ?? null,
      runAs: ownerOf(definition),
      agentId: definition.agentId ?? null,
      conversationId: definition.conversationId ?? null,
    },
  })
}

function addHeaders(all: Map<string, string>, headers: Headers | null | undefined, secrets: Secrets | null): void {
  for (const name in headers)
    all.set(name.toLowerCase(), secrets ? fillHeader(name, headers[name]!, secrets) : headers[name]!)
}

const keys = new LRUCache<string, KeyObject>({
  max: 1000,
  memoMethod: (secret) => createSecretKey(signingKeyOf(secret)),
})

function signature(secret: string, content: string): string {
  const hmac = createHmac('sha256', keys.get(secret) ?? keys.memo(secret))
  // Unlike a template, this gives a string in one piece, which the client need not copy when the instant has come.
  return ['v1', hmac.update(content).digest('base64')].join(',')
}

/** `user` signs for an inline URL. Null if the target's endpoint is disabled. Throws a SecretError. */
export function signRequest(
  configCache: ConfigCache,
  user: User | null,
  /** Null for a message that is no run's. */
  attempt: Attempt | null,
  target: OutboundTarget,
  now: number,
): SignedRequest | null {
  const endpoint = target.endpoint === undefined ? undefined : configCache.endpoints.get(target.endpoint)
  if (target.endpoint !== undefined && !endpoint?.enabled) return null
  const signer = endpoint ?? user!
  const signingKeys = signingSecrets('secret' in signer ? signer.secret : signer.webhookSecret, signer, now)
  const url = endpoint?.url ?? target.url!
  const { message } = target
  const routingKey = (message && endpoint!.routingKey) ?? ''
  const usesSecrets =
    endpoint !== undefined && (namesSecret(url) || anyNamesSecret(endpoint.headers) || routingKey !== '')
  const secrets = usesSecrets || (target.trusted && anyNamesSecret(target.headers)) ? new Secrets() : null

  const headers = new Map<string, string>().set('user-agent', 'Punctual')
  if (sendsBody(target.method)) headers.set('content-type', 'application/json')
  addHeaders(headers, target.headers, target.trusted ? secrets : null)
  // Last, so that a target can't replace what an admin set.
  addHeaders(headers, endpoint?.headers, secrets)
  if (attempt?.traceparent) headers.set('traceparent', attempt.traceparent)
  const body = message
    ? messageBody(message, endpoint!.format, routingKey && secrets!.fillWhole(routingKey))
    : bodyOf(attempt!, target, headers.get('content-type') ?? '')
  const id = message?.id ?? attempt!.run.id
  const timestamp = String(Math.floor(now / 1000))
  const content = `${id}.${timestamp}.${body}`
  headers.set('webhook-id', id)
  headers.set('webhook-timestamp', timestamp)
  headers.set('webhook-signature', signingKeys.map((secret) => signature(secret, content)).join(' '))

  const { origin, path } = destinationOf(secrets && endpoint ? fillHttpUrl(url, secrets) : url)
  const flat: string[] = []
  headers.forEach((value, name) => flat.push(name, value))
  return {
    trusted: endpoint !== undefined || target.trusted === true,
    options: { origin, path, method: target.method ?? 'POST', headers: flat, body: Buffer.from(body) },
    endpointHeaders: endpoint?.headers,
    receiver: secrets ? originOf(url) : origin,
    secrets,
    signedAt: now,
    configVersion: configCache.version,
    user,
  }
}
