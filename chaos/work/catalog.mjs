// What the work is made of: the rules that an admin sets up, and activities of every kind.
export const POLICIES = ['SKIP', 'QUEUE', 'QUEUE_LATEST', 'REPLACE', 'ALLOW']
export const NARROW_NODE = { path: '/projects/narrow', maxRunning: 2 }
export const PRICE = 3
export const SOURCE = 'chaos'
export const MOST_ATTEMPTS = 3
export const STEPS = { first: [], left: ['first'], right: ['first'], last: ['left', 'right'] }

export const iso = (at) => new Date(at).toISOString()

export const STEP_KINDS = { first: 'webhook', left: 'handler', right: 'remote', last: 'webhook' }

export const executionOf = (maximumAttempts) => ({
  startToCloseTimeout: '2s',
  retryPolicy: { maximumAttempts, initialInterval: '200ms' },
})

export function targetOf(kind, url) {
  return {
    webhook: { outbound: { url } },
    handler: { actionCall: { action: 'chaos.local', input: { url } } },
    remote: { actionCall: { action: 'chaos.remote', input: { url } } },
    workflow: { workflow: { code: 'diamond' } },
    fanOut: { workflow: { code: 'diamond', inputsFrom: 'chaos.inputs' } },
  }[kind]
}

/** A target, with one attempt or several. */
export function workOf(random, kind, url) {
  const target = targetOf(kind, url)
  return target.workflow ? { target } : { target, execution: executionOf(random.pick([1, MOST_ATTEMPTS])) }
}

export async function saveRules({ callers, receiver: { url } }) {
  const steps = Object.entries(STEPS).map(([id, needs]) => ({
    id,
    needs,
    target: targetOf(STEP_KINDS[id], url),
    execution: executionOf(MOST_ATTEMPTS),
  }))
  await callers.insist('registerAction', { input: { code: 'chaos.remote' } })
  await callers.insist('publishWorkflow', { input: { code: 'diamond', steps } })
  await callers.insist('saveEndpoint', { input: { code: 'priced', url, price: PRICE, groups: ['*'] } })
  await callers.insist('saveEndpoint', { input: { code: 'alerts', url: `${url}/alerts` } })
  for (const node of [NARROW_NODE, { path: '/projects/default' }])
    await callers.insist('saveProjectNode', { input: { ...node, alertTo: ['alerts'] } })
}

/** The activities that fire for as long as the faults last. */
export function recurringActivities(random, url) {
  const kinds = ['webhook', 'handler', 'remote']
  const lateness = () => ({ missedAfter: '2s', missedRunPolicy: random.pick(['SKIP', 'FIRE_ONCE', 'FIRE_ALL']) })
  const activity = (schedule, kind, path, more) => ({
    schedule,
    ...lateness(),
    succeedWithin: '3s',
    ...workOf(random, kind, url + path),
    ...more,
  })
  // A queue has to be faster than its schedule, or it would never empty.
  const paced = (overlapPolicy) => ({ every: overlapPolicy === 'QUEUE' ? '5s' : '1s' })
  return [
    ...POLICIES.map((overlapPolicy) =>
      activity(paced(overlapPolicy), random.pick(kinds), '/slow', { overlapPolicy, missedRunPolicy: 'FIRE_ONCE' }),
    ),
    ...POLICIES.map((overlapPolicy) => activity({ every: '5s' }, random.pick(kinds), '', { overlapPolicy })),
    ...kinds.map((kind) => activity({ every: '4s' }, kind, '', { nodePath: NARROW_NODE.path })),
    ...kinds.map((kind) => activity({ cron: '* * * * *' }, kind, '')),
    activity({ every: '2s' }, 'webhook', '', { jitter: '1s' }),
    activity({ every: '4s' }, 'workflow', '', { missedRunPolicy: 'SKIP' }),
    activity({ every: '7s' }, 'fanOut', '', { missedRunPolicy: 'FIRE_ONCE' }),
  ]
}

/** Each fires once for each trigger event. */
export const listeningActivities = (random, url) =>
  ['QUEUE', 'ALLOW'].map((overlapPolicy) => ({
    schedule: { onEvent: { source: SOURCE } },
    overlapPolicy,
    ...workOf(random, 'webhook', url),
  }))

/** Each fires once for each run of the activity with that key, however it ends. */
export const followingActivities = (random, url, keys) =>
  keys.map((key) => ({
    schedule: { after: { key, on: ['SUCCEEDED', 'FAILED', 'TIMED_OUT', 'CANCELLED', 'SKIPPED'] } },
    overlapPolicy: 'ALLOW',
    ...workOf(random, 'webhook', url),
  }))
