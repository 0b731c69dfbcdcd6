import { afterAll, beforeEach, describe, expect, it } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { RETRIED, retryingOn } from '../support/retrying.js'
import { DAY, operationsOf } from '../support/scheduler.js'
import { startTestServer } from '../support/server.js'
import { newRepository } from '../targets/repository.js'
import { refusalOf, schedulingOn, stepsOf } from '../targets/scheduling.js'

let broken: unknown[] = []
let calls = []
const originals = new Map()
function work(input, { stepId, originalRunId }) {
  const name = [stepId, input?.commitSha ?? input].filter(Boolean).join(' ')
  calls.push(name)
  originals.set(name, [...(originals.get(name) ?? []), originalRunId])
  if (broken.includes(name)) throw Object.assign(new Error('It broke.'), { retryable: false })
  return `did ${name}`
}
const list = (input) => (calls.push('list'), broken.includes('list') ? 'no list' : input)

const parent = await temporaryFolder()
const server = await startTestServer({ config: { actions: { work, list } } })
afterAll(() => server.close().then(() => removeFolder(parent)))
beforeEach(() => {
  broken = []
  calls = []
  originals.clear()
})
const admin = { ...schedulingOn(server), ...retryingOn(server) }
const { run: readRun } = operationsOf(server)

const step = (id, needs = [], input?) => ({ id, needs, target: { actionCall: { action: 'work', input } } })
const ORDER = [step('charge'), step('ship', ['charge'], '{{ steps.charge.output }}'), step('mail', ['ship'])]
let codes = 0
async function publish(steps, code = `w${codes++}`) {
  await admin.workflow({ code, steps })
  return code
}
async function retried({ id }) {
  calls = []
  const run = await admin.retry(id)
  await server.idle()
  return admin.read(run.id)
}
async function failedOrder(more?) {
  broken = ['ship did charge']
  const code = await publish(ORDER)
  const activity = await admin.create({ workflow: { code } }, more)
  return { code, activity, run: await admin.fire(activity) }
}

describe("a workflow's retry", () => {
  it('keeps its version and the steps that succeeded, however often it fails', async () => {
    const { code, activity, run } = await failedOrder()
    await publish([step('other')], code)
    await admin.update(activity.id, { name: 'Another name' })
    const second = await retried(run)
    expect([second.status, calls]).toEqual(['FAILED', ['ship did charge']])
    broken = []
    const third = await retried(second)
    expect([third.status, third.workflowVersion, calls]).toEqual(['SUCCEEDED', 1, ['ship did charge', 'mail']])
    expect(stepsOf(third).charge).toMatchObject({ status: 'SUCCEEDED', attempt: 0, output: 'did charge' })
    expect(originals.get('ship did charge')).toEqual(Array(3).fill(stepsOf(run).ship.id))
    expect(originals.get('mail')).toEqual([stepsOf(third).mail.id])
    expect(refusalOf(await admin.retryRun(stepsOf(run).ship.id)).message).toContain(`child of the run ${run.id}`)
  })

  it('keeps them through a retry that never started, also past the time that history is kept', async () => {
    const nodePath = '/projects/paused'
    await admin.node({ path: nodePath })
    const { activity, run } = await failedOrder({ nodePath })
    broken = []
    for (let count = 0; count < 10; count++) await admin.fire(activity)
    await admin.node({ path: nodePath, state: 'PAUSED' })
    await server.advance(29 * DAY)
    const second = await retried(run)
    await server.advance(2 * DAY)
    await admin.cancel(second.id)
    await server.advance(DAY)
    await admin.node({ path: nodePath, state: 'READY' })
    expect([(await retried(second)).status, calls]).toEqual(['SUCCEEDED', ['ship did charge', 'mail']])
    await server.advance(31 * DAY)
    expect(await admin.read(run.id)).toBeNull()
  })

  it('runs every step once the target has changed, under the same originalRunId', async () => {
    const { code, activity, run } = await failedOrder()
    await publish([step('charge'), step('post', ['charge'])], code)
    await admin.update(activity.id, { target: { workflow: { code, version: 2 } } })
    expect([await retried(run), calls]).toMatchObject([{ status: 'SUCCEEDED', workflowVersion: 2 }, ['charge', 'post']])
    expect(originals.get('charge')).toEqual(Array(2).fill(stepsOf(run).charge.id))
  })
})

describe("a fan-out's retry", () => {
  const fanOut = async () =>
    admin.run({
      workflow: {
        code: await publish([step('a', [], '{{ input }}'), step('b', ['a'], '{{ input }}')]),
        inputsFrom: 'list',
        input: ['x', 'y', 'z'],
      },
    })

  it('repeats only the children that failed, each from where it stopped', async () => {
    broken = ['b x', 'a z']
    const run = await fanOut()
    broken = ['b z']
    const second = await retried(run)
    expect([second.status, calls.sort()]).toEqual(['FAILED', ['a z', 'b x', 'b z']])
    expect(second.children.nodes.map(({ input }) => input)).toEqual(['x', 'z'])
    expect(await readRun(second.children.nodes[1].id, RETRIED)).toMatchObject({
      retryOf: { id: run.children.nodes[2].id },
    })
    broken = []
    expect([(await retried(second)).status, calls]).toEqual(['SUCCEEDED', ['b z']])
  })

  it('asks for the inputs again if it never had them', async () => {
    broken = ['list']
    const run = await fanOut()
    broken = []
    expect(await retried(run)).toMatchObject({ status: 'SUCCEEDED', children: { totalCount: 3 } })
  })
})

describe("a change's retry", () => {
  const change = { action: 'work', gitRemote: 'origin', gitRev: 'main' }
  async function failedChange(target, stepId = '') {
    const repository = newRepository(parent)
    const nodePath = `/projects/p${codes++}`
    await admin.node({ path: nodePath, gitRemotes: [{ name: 'origin', url: repository.url }] })
    const activity = await admin.create(target, { nodePath, overlapPolicy: 'QUEUE' })
    broken = [`${stepId} ${repository.first}`.trim()]
    const run = await admin.fire(activity)
    broken = []
    return { nodePath, activity, run, first: repository.first, second: repository.commit({ a: 'b' }) }
  }

  it('keeps its commit', async () => {
    const { run, first } = await failedChange({ change: { ...change, newCommitsOnly: true } })
    expect([await retried(run), calls]).toMatchObject([{ status: 'SUCCEEDED', commitSha: first }, [first]])
  })

  it('is refused once a later one has succeeded', async () => {
    const { activity, run, second } = await failedChange({ change })
    await admin.fire(activity)
    expect(refusalOf(await admin.retryRun(run.id))).toMatchObject({
      code: 'CONFLICT',
      message: expect.stringContaining(second.slice(0, 12)),
    })
    expect(await admin.retryRuns({ scheduledActivityId: activity.id })).toMatchObject({ count: 0, refused: 1 })
  })

  it('fails if a later one succeeds while it waits its turn', async () => {
    const { nodePath, activity, run, second } = await failedChange({ change })
    await admin.node({ path: nodePath, state: 'PAUSED' })
    await admin.start(activity)
    const { id } = await retried(run)
    await admin.node({ path: nodePath, state: 'READY' })
    await server.idle()
    expect([await admin.read(id), calls]).toMatchObject([{ status: 'FAILED', error: { type: 'SUPERSEDED' } }, [second]])
  })

  it('does the same as a step', async () => {
    const code = await publish([{ id: 'deploy', target: { change } }])
    const { activity, run, first } = await failedChange({ workflow: { code } }, 'deploy')
    broken = [`deploy ${first}`]
    const second = await retried(run)
    expect(calls).toEqual(broken)
    await admin.fire(activity)
    expect([stepsOf(await retried(second)).deploy.error.type, calls]).toEqual(['SUPERSEDED', []])
  })
})
