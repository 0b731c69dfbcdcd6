/** A handler that reports to the receiver as a webhook does, and returns its receipt. */
export async function deliver({ url }, { runId, activityId, attempt, scheduledAt, signal, log, progress }) {
  log(`attempt ${attempt}`)
  progress({ attempt })
  const body = JSON.stringify({ data: { activityId, attempt, scheduledAt } })
  const response = await fetch(url, { method: 'POST', headers: { 'webhook-id': runId }, body, signal })
  if (!response.ok) throw new Error(`The receiver answered ${response.status}.`)
  for await (const chunk of response.body) return { body: Buffer.from(chunk).toString('utf8', 0, 32) }
}
