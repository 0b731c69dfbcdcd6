import assert from 'node:assert/strict'
import { test, type TestContext } from 'node:test'
import { createTestPunctual } from 'punctual/testing'
import { trialActions, trials } from './trials.js'

/** Ada's trial runs from 1 to 15 March. */
async function startTrial(t: TestContext) {
  const mails: string[] = []
  const actions = trialActions((_to, text) => void mails.push(`${punctual.now().toISOString().slice(0, 10)} ${text}`))
  const punctual = await createTestPunctual({ actions, now: '2030-03-01T09:00:00Z' })
  t.after(punctual.stop)
  const app = trials(punctual, actions)
  await app.setEnd('ada@example.com', new Date('2030-03-15T09:00:00Z'))
  return { ...app, mails, advance: punctual.advance }
}

test('a trial that is extended reminds once, and then ends', async (t) => {
  const { setEnd, advance, mails } = await startTrial(t)
  await advance('7d')
  await setEnd('ada@example.com', new Date('2030-03-22T09:00:00Z'))
  await advance('30d')
  assert.deepEqual(mails, ['2030-03-19 Your trial ends in 3 days.', '2030-03-22 Your trial has ended.'])
})

test('an upgrade after the reminder stops the rest', async (t) => {
  const { upgrade, advance, mails } = await startTrial(t)
  await advance('12d')
  await upgrade('ada@example.com')
  await advance('30d')
  assert.deepEqual(mails, ['2030-03-12 Your trial ends in 3 days.'])
})
