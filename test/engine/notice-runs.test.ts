import { expect, it, onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { HOUR, startScheduler } from '../support/scheduler.js'

it("records a notice as a child run of its own cause, which is no step and has no bearing on the workflow's", async () => {
  const s = await startScheduler()
  const receiver = await startReceiver()
  onTestFinished(() => receiver.close())
  await s.must('saveEndpoint', { input: { code: 'pager', url: receiver.url } })
  await s.must('publishWorkflow', { input: { code: 'nap', steps: [{ id: 'nap', target: { sleep: '1h' } }] } })
  const activity = await s.create({
    schedule: { cron: '0 0 1 1 *' },
    target: { workflow: { code: 'nap' } },
    notify: [{ on: ['STARTED', 'SUCCEEDED'], endpoint: 'pager' }],
  })
  const { id } = await s.runNow(activity.id)
  const read = () => s.run(id, 'status children { nodes { cause stepId status } }')
  const notice = { cause: 'NOTICE', stepId: null, status: 'SUCCEEDED' }
  const step = { cause: 'MANUAL', stepId: 'nap' }

  await s.idle()
  expect(await read()).toEqual({ status: 'RUNNING', children: { nodes: [{ ...step, status: 'RUNNING' }, notice] } })
  await s.advance(HOUR)
  expect(await read()).toEqual({
    status: 'SUCCEEDED',
    children: { nodes: [{ ...step, status: 'SUCCEEDED' }, notice, notice] },
  })
  expect(receiver.requests.map(({ json }) => json.type)).toEqual(['run.started', 'run.succeeded'])
})
