import { expect, it } from 'vitest'
import { call, startScheduler } from '../support/scheduler.js'
import { heard, NEW_YEAR, PATIENT, terminal } from './punctual.js'

const MODULE = `export default {
  initializers: { db: () => 'a pool' },
  actions: {
    facts: { initializerGroup: 'db', description: 'Tells', handler: (input, { signal, ...ctx }) => (ctx.log('n=%d', 1), { input, ...JSON.parse(JSON.stringify(ctx)) }) },
    shell: { command: ['sh', '-c', 'echo "token: \${PUNCTUAL_TOKEN:-none}"; echo broke >&2; exit 4'] },
    sleeper: { command: ['sh', '-c', 'while echo awake; do sleep 0.1; done'] },
    many: () => Array.from({ length: 3 }, () => 'x'.repeat(100_000)),
  },
}`

it("carries out a config module's handlers and commands", async () => {
  const s = await startScheduler({ realClock: true })
  const { punctual, write, withEnv } = await terminal(s)
  await write('punctual.config.js', MODULE)
  const worker = punctual('worker')
  await expect.poll(heard(worker.stderr), PATIENT).toContain('Working on facts, shell, sleeper, many')
  const start = async (target, more = {}) => {
    const { id: activityId } = await s.create({ schedule: NEW_YEAR, target, ...more })
    const { id } = await s.runNow(activityId)
    const read = () => s.run(id, 'status output error { type } log { text } children { totalCount }')
    return { id, activityId, becomes: (fitting) => expect.poll(read, PATIENT).toMatchObject(fitting) }
  }

  const facts = await start(call('facts', 7), { metadata: { team: 'a' }, execution: { headers: { tenant: 'b' } } })
  await facts.becomes({
    log: [{ text: 'n=1' }],
    output: {
      input: 7,
      runId: facts.id,
      activityId: facts.activityId,
      attempt: 1,
      runAs: 'admin',
      services: 'a pool',
      metadata: { team: 'a' },
      headers: { tenant: 'b' },
    },
  })
  const shell = await start(call('shell'), { execution: { retryPolicy: { maximumAttempts: 1 } } })
  await shell.becomes({
    status: 'FAILED',
    error: { type: 'EXIT_4' },
    log: expect.arrayContaining([{ text: 'token: none' }]),
  })
  const sleeper = await start(call('sleeper'))
  await sleeper.becomes({ log: expect.arrayContaining([{ text: 'awake' }]) })
  await s.cancel(sleeper.id)
  await sleeper.becomes({ status: 'CANCELLED' })
  await s.must('publishWorkflow', { input: { code: 'flow', steps: [{ id: 'a', target: call('ok') }] } })
  await (
    await start({ workflow: { code: 'flow', inputsFrom: 'many' } })
  ).becomes({ status: 'SUCCEEDED', children: { totalCount: 3 } })

  worker.kill()
  expect(await worker).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining(`${facts.id}  facts  attempt 1 succeeded`),
  })

  const { secret } = await s.must('createToken', { input: { workerActions: ['facts'] } })
  const restricted = withEnv({ PUNCTUAL_TOKEN: secret })
  expect(await restricted('worker')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('may not work on "shell"'),
  })
  void restricted('worker', '--action', 'facts')
  await (await start(call('facts'))).becomes({ status: 'SUCCEEDED' })
})
