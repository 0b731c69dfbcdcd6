import { getOperationAST, parse } from 'graphql'
import { expect, it, onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { call, DAY, iso, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'
import { examplesOf, PAGES } from './pages.js'

/** What the pages take for granted. */
const ACTIONS = Object.fromEntries(['build', 'test', 'deploy', 'customers.list'].map((code) => [code, () => []]))
const SET_UP = {
  'docs/quotas.md': (server) => server.must('saveUser', { input: { username: 'mia' } }),
  'docs/workflows.md': (server) =>
    server.must('publishWorkflow', { input: { code: 'invoice', steps: [{ id: 'only', target: call('ok') }] } }),
}

/** A page may show only the `target` of an activity. */
const asOperation = (source) =>
  source.startsWith('target:')
    ? `mutation { createScheduledActivity(input: { schedule: { every: "1h" }, ${source} }) { userErrors { message } } }`
    : source

/** In a shown result, … stands for any text. */
function patternOf(shown) {
  if (typeof shown === 'string' && shown.includes('…')) {
    const literals = shown.split('…').map((text) => text.replace(/[^\w ]/g, '\\$&'))
    return expect.stringMatching(new RegExp(`^${literals.join('.+')}$`))
  }
  if (Array.isArray(shown)) return shown.map(patternOf)
  if (typeof shown !== 'object' || shown === null) return shown
  return Object.fromEntries(Object.entries(shown).map(([key, value]) => [key, patternOf(value)]))
}

const pages = PAGES.filter((page) => examplesOf(page).length > 0)

it('finds the examples and their results', () => {
  expect(pages).toEqual(expect.arrayContaining(['README.md', 'docs/api.md', 'docs/schedules.md']))
  expect(examplesOf('docs/schedules.md').filter(({ shown }) => !shown)).toEqual([])
})

it.each(pages)('runs the examples of %s in order, with the results that it shows', async (page) => {
  const server = await startScheduler({ config: { actions: ACTIONS } })
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  await SET_UP[page]?.(server)
  const { id } = await server.create({ schedule: { every: '1d' }, target: call('ok'), enabled: false })
  const variables = { id, from: iso(START - DAY), now: iso(START), until: iso(START + DAY) }

  for (const { source, clock, shown } of examplesOf(page)) {
    if (clock) await server.setTime(clock)
    const query = asOperation(source).replace(/https?:\/\/([\w-]+\.)*example\.com/g, receiver.url)
    if (getOperationAST(parse(query)).operation === 'subscription') {
      const subscription = await server.subscribe(query, variables)
      await server.runNow(variables.id)
      await subscription.take()
      continue
    }
    const data = await server.gql(query, variables)
    await server.idle()
    if (shown) expect.soft(data, source).toEqual(patternOf(shown))
    for (const payload of Object.values(data)) {
      if (!shown) expect.soft(payload?.userErrors ?? [], source).toEqual([])
      variables.id = (payload?.scheduledActivity ?? payload?.triggerEvent)?.id ?? variables.id
    }
  }
})
