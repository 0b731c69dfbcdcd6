import { createClient } from '../../dist/src/client/index.js'
import { startBalancer, TOKEN, urlOf } from './stage.mjs'

/**
 * Follows every run's events with the package's client, on whichever server it reaches. `padding` makes each event
 * that many bytes longer, so that a stall soon fills the socket's buffers and reaches the server.
 */
export async function startSubscriber(stage, name, { padding = 0, resumes = true } = {}) {
  const proxy = await startBalancer(stage, stage.random.stream(name))
  const start = resumes ? '($after: String) { runEvents(after: $after,' : '# $after\n { runEvents('
  const aliases = Array.from({ length: padding / 250 }, (_, n) => `${`x${n}`.padEnd(250, 'x')}: attempt`)
  const document = `subscription ${start} filter: { includeChildren: true }) {
    cursor type runId attempt ${aliases.join(' ')} } }`
  const stream = createClient({ url: urlOf(proxy), token: TOKEN }).subscribe(document, {})
  await stream.ready
  const events = []
  const follow = async () => {
    for await (const { type, runId, attempt } of stream) events.push({ type, runId, attempt })
  }
  const subscriber = { name, proxy, events, mayExpire: false, hasExpired: false }
  follow().catch(({ code, message }) => {
    subscriber.hasExpired = subscriber.mayExpire && code === 'CURSOR_EXPIRED'
    if (!subscriber.hasExpired) stage.complaints.push(`${name} was ended by ${code}: ${message}`)
  })
  return subscriber
}
