// Stand-ins for Slack, PagerDuty and a mail server, on loopback. Each refuses what its service's documentation rules out.
import { once } from 'node:events'
import { buffer } from 'node:stream/consumers'
import PostalMime from 'postal-mime'
import { SMTPServer } from 'smtp-server'
import { onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'

export const ROUTING_KEY = '0123456789abcdef0123456789abcdef'

export async function startHook(responder?) {
  const receiver = await startReceiver(responder)
  onTestFinished(() => receiver.close())
  return receiver
}

/** One message a second, with a burst of five. `mentions` is whom a message would have pinged. */
export async function startSlack(clock) {
  const [messages, mentions] = [[], []]
  let [tokens, filledAt] = [5, clock.now()]
  const receiver = await startHook(({ json, headers, method }) => {
    if (method !== 'POST' || !json || !/^application\/json/.test(headers['content-type']))
      return { status: 400, body: 'invalid_payload' }
    if (typeof json.text !== 'string' || json.text === '') return { status: 400, body: 'no_text' }
    if (json.text.length > 4000) return { status: 400, body: 'msg_too_long' }
    tokens = Math.min(5, tokens + (clock.now() - filledAt) / 1000)
    filledAt = clock.now()
    if (tokens < 1) return { status: 429, headers: { 'retry-after': '1' }, body: 'rate_limited' }
    tokens -= 1
    mentions.push(...(json.text.match(/<[^>]*>|(?<!\w)@\w+/g) ?? []))
    const shown = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '\u200b': '' }
    messages.push(json.text.replace(/&lt;|&gt;|&amp;|\u200b/g, (entity) => shown[entity]))
    return { body: 'ok' }
  })
  return { ...receiver, url: `${receiver.url}/services/T0001/B0001/abcdefgh12345678`, messages, mentions }
}

function faultOfEvent({ routing_key, event_action, dedup_key, payload, links = [] }) {
  if (routing_key !== ROUTING_KEY) return `Invalid routing key ${routing_key}`
  if (!['trigger', 'acknowledge', 'resolve'].includes(event_action)) return 'event_action'
  if (dedup_key?.length > 255 || (event_action !== 'trigger' && !dedup_key)) return 'dedup_key'
  if (event_action !== 'trigger') return null
  if (!payload?.summary || payload.summary.length > 1024) return 'summary'
  if (!payload.source) return 'source'
  if (!['critical', 'error', 'warning', 'info'].includes(payload.severity)) return 'severity'
  if (payload.timestamp && Number.isNaN(Date.parse(payload.timestamp))) return 'timestamp'
  return links.every(({ href }) => URL.canParse(href)) ? null : 'links'
}

/** 120 events in any minute. `incidents` has those that are open, by their key. */
export async function startPagerDuty(clock) {
  const incidents = new Map()
  const taken = []
  const receiver = await startHook(({ json, body, path }) => {
    const fault = path !== '/v2/enqueue' || body.length > 512 * 1024 ? 'request' : faultOfEvent(json ?? {})
    if (fault) return { status: 400, body: { status: 'invalid event', errors: [fault] } }
    if (taken.filter((at) => at > clock.now() - 60_000).length >= 120) return 429
    taken.push(clock.now())
    if (json.event_action === 'trigger') incidents.set(json.dedup_key, json)
    else incidents.delete(json.dedup_key)
    return { status: 202, body: { status: 'success', dedup_key: json.dedup_key } }
  })
  return { ...receiver, url: `${receiver.url}/v2/enqueue`, incidents }
}

/** It wants a password, and `refusals` maps a recipient to the SMTP code that refuses it. */
export async function startMailServer() {
  const mails = []
  const refusals = new Map()
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 100,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss/word' ? done(null, { user: username }) : done(new Error('Wrong password')),
    onRcptTo: ({ address }, _session, done) =>
      done(refusals.has(address) && Object.assign(new Error('Not here'), { responseCode: refusals.get(address) })),
    async onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address)
      mails.push({ ...(await PostalMime.parse(await buffer(stream))), recipients })
      done()
    },
  })
  server.on('error', () => {})
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => new Promise((resolve) => server.close(resolve)))
  const smtpUrl = `smtp://punctual:p%40ss%2Fword@127.0.0.1:${server.server.address().port}`
  return { mails, refusals, settings: { smtpUrl, from: 'Punctual <punctual@example.com>' } }
}
