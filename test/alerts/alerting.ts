import { call, startScheduler } from '../support/scheduler.js'

export const HOURLY = { cron: '0 * * * *' }
export const NEVER = { cron: '0 0 1 1 *' }
export const PUBLIC_URL = 'https://punctual.example.com'

/** A server whose action `job` fails while `job.error` is set, and the reads that tests of alerts need. */
export async function startAlerting(options = {}) {
  const job = { error: null }
  const handler = async () => {
    if (job.error !== null) throw Object.assign(new Error(job.error), { retryable: false })
  }
  const s = await startScheduler({
    ...options,
    settings: { publicUrl: PUBLIC_URL, ...options.settings },
    config: { actions: { job: { handler, groups: ['*'] } } },
  })
  const alerts = async (id?, token?) => {
    const text = `query ($id: ID) { alerts(scheduledActivityId: $id, first: 1000) {
      nodes { id kind message openedAt resolvedAt run { id } activity { id } } } }`
    return (await s.gql(text, { id }, token)).alerts.nodes.reverse()
  }
  return {
    ...s,
    job,
    alerts,
    /** Like "FAILING open", oldest first. */
    states: async (id?) =>
      (await alerts(id)).map(({ kind, resolvedAt }) => `${kind} ${resolvedAt ? 'resolved' : 'open'}`),
    createJob: (more = {}) => s.create({ name: 'Report', schedule: NEVER, target: call('job'), ...more }),
    /** Runs it by hand, to its end. */
    async runJob(id, error = null) {
      job.error = error
      const run = await s.runNow(id)
      await s.idle()
      return run
    },
    endpoint: (input) => s.must('saveEndpoint', { input }),
    async member(username, groups = []) {
      await s.must('saveUser', { input: { username, groups } })
      return (await s.must('createToken', { input: { username } })).secret
    },
    async metric(name) {
      const answer = await fetch(`${s.url}/metrics`, { headers: { authorization: `Bearer ${s.token}` } })
      const line = (await answer.text()).split('\n').find((each) => each.startsWith(`punctual_${name}`))
      return line && Number(line.split(' ').at(-1))
    },
    testEndpoint: async (code, token?) =>
      (
        await s.gql(
          'mutation ($code: String!) { testEndpoint(code: $code) { endpoint { code } userErrors { code message } } }',
          { code },
          token,
        )
      ).testEndpoint,
  }
}
