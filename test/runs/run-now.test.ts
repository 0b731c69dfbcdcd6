import { expect, it } from 'vitest'
import { brief, call, startScheduler } from '../support/scheduler.js'

it('decides calls that share a commit as if they had come one by one', async () => {
  const s = await startScheduler()
  await s.must('registerAction', { input: { code: 'remote' } })
  await s.must('saveUser', { input: { username: 'ann' } })
  const { secret } = await s.must('createToken', { input: { username: 'ann' } })
  const create = (overlapPolicy) => s.create({ schedule: { cron: '0 0 1 1 *' }, target: call('remote'), overlapPolicy })
  const [skipping, keyed] = [await create('SKIP'), await create('ALLOW')]
  const many = (variablesOf, token?) =>
    Promise.all(Array.from({ length: 12 }, (_, n) => s.tries.runNow(variablesOf(n), token)))
  const [, answers, strangers] = await Promise.all([
    many(() => ({ id: skipping.id })),
    many((n) => ({ id: keyed.id, idempotencyKey: `key ${n % 2}` })),
    many(() => ({ id: keyed.id }), secret),
  ])
  expect(brief(await s.runs(skipping.id))).toEqual(['QUEUED', ...Array(11).fill('SKIPPED/OVERLAP')])
  expect(answers.filter(({ deduplicated }) => !deduplicated)).toHaveLength(2)
  expect(new Set(answers.map(({ run }) => run.id))).toEqual(new Set((await s.runs(keyed.id)).map(({ id }) => id)))
  expect(strangers.map(({ userErrors }) => userErrors[0].code)).toEqual(Array(12).fill('NOT_FOUND'))
})
