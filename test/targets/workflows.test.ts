import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeEach, describe, expect, it, onTestFinished } from 'vitest'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { startReceiver } from '../support/receiver.js'
import { startTestServer } from '../support/server.js'
import { startWith } from './own-process.js'
import { newRepository } from './repository.js'
import { NEW_YEAR, refusalOf, schedulingOn, stepsOf } from './scheduling.js'

let calls = []
const server = await startTestServer({
  config: {
    actions: {
      echo: { handler: (input, ctx) => (calls.push(ctx.stepId), input), groups: ['*'] },
      check(input, ctx) {
        if (input === 'bad') throw Object.assign(new Error('bad input'), { retryable: false })
        if (input === 'flaky' && ctx.attempt === 1) throw new Error('not yet')
        return input
      },
      async wait(_input, { signal, stepId }) {
        calls.push(stepId)
        await once(signal, 'abort')
        signal.throwIfAborted()
      },
      many: (count) => Array.from({ length: count }, (_, index) => index),
      old: { handler: () => {}, deprecated: true },
    },
  },
})
afterAll(() => server.close())
beforeEach(() => void (calls = []))
const admin = schedulingOn(server)
const HOUR = 3_600_000
let count = 0

const step = (id, action, input?, needs?) => ({ id, needs, target: { actionCall: { action, input } } })
const statusesOf = (run) => Object.fromEntries(run.children.nodes.map(({ stepId, status }) => [stepId, status]))
async function publish(steps, more = {}) {
  const code = `flow${count++}`
  await admin.workflow({ code, steps, ...more })
  return code
}
const runOf = async (steps, call = {}, more = {}) =>
  admin.run({ workflow: { code: await publish(steps, more), ...call } })

describe('publishing', () => {
  it.each([
    ['no steps', [], '', /needs a step/],
    ['too many', Array.from({ length: 201 }, (_, index) => step(`s${index}`, 'echo')), '', /limit is 200/],
    ['a reserved id', [step('@inputs', 'echo')], '.0.id', /not a step id/],
    ['a dotted id', [step('a.b', 'echo')], '.0.id', /not a step id/],
    ['one id twice', [step('a', 'echo'), step('a', 'echo')], '.1.id', /Two steps/],
    ['an unknown need', [step('a', 'echo', null, ['b'])], '.0.needs.0', /no step has that id/],
    ['a need of itself', [step('a', 'echo', null, ['a'])], '.0.needs', /a needs a/],
    [
      'a cycle',
      [step('a', 'echo', null, ['c']), step('b', 'echo'), step('c', 'echo')],
      '.0.needs',
      /a needs c needs b/,
    ],
    ['an unknown action', [step('a', 'nope')], '.0.target.actionCall.action', /no action/],
    ['a deprecated action', [step('a', 'old')], '.0.target.actionCall.action', /deprecated/],
    [
      'an unknown endpoint',
      [{ id: 'a', target: { outbound: { endpoint: 'e' } } }],
      '.0.target.outbound.endpoint',
      /no/,
    ],
    [
      'a read of a parallel step',
      [step('a', 'echo'), step('b', 'echo', '{{ steps.a.output }}', [])],
      '.1.target.actionCall.input',
      /Add "a" to its `needs`/,
    ],
  ])('refuses %s', async (_what, steps, field, message) => {
    expect(refusalOf(await admin.attempt.workflow({ code: 'refused', steps }))).toMatchObject({
      field: `input.steps${field}`,
      message: expect.stringMatching(message),
    })
    expect(await admin.query('{ workflow(code: "refused") { version } }')).toBeNull()
  })

  it('takes its own definition back, and keeps the hidden header values', async () => {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const steps = [
      { id: 'nap', target: { sleep: '0s' } },
      { id: 'call', target: { outbound: { url: receiver.url, headers: { 'x-key': 'hunter2' } } } },
      { ...step('last', 'echo'), execution: { startToCloseTimeout: '1m', headers: { a: 'hunter2' } } },
    ]
    const first = await admin.workflow({ code: 'again', name: 'Again', steps })
    expect(first.steps.map(({ needs }) => needs)).toEqual([[], ['nap'], ['call']])
    expect(JSON.stringify(first)).not.toContain('hunter2')
    expect(await admin.workflow(first.definition)).toEqual({ ...first, version: 2 })
    expect((await admin.run({ workflow: { code: 'again' } })).status).toBe('SUCCEEDED')
    expect(receiver.requests).toMatchObject([{ headers: { 'x-key': 'hunter2' } }])
  })

  it('keeps, changes and removes the inline schedule', async () => {
    const version = (schedule?) =>
      admin.workflow({ code: 'inline', steps: [step('a', 'echo', '{{ input }}')], schedule })
    const activities = async () =>
      (await admin.query('{ scheduledActivities(filter: { workflowCode: "inline" }) { nodes { id every } } }')).nodes
    await version({ schedule: { every: '1h' }, input: 'tick' })
    const [activity] = await activities()
    await version()
    await server.advance(HOUR)
    expect(await admin.runsOf(activity)).toMatchObject([
      { workflowVersion: 2, children: { nodes: [{ output: 'tick' }] } },
    ])
    await version({ schedule: NEW_YEAR })
    expect(await activities()).toEqual([{ id: activity.id, every: null }])
    await version(null)
    expect(await activities()).toEqual([])
  })

  it('publishes nothing when the inline schedule is wrong', async () => {
    const schedule = { schedule: { cron: 'often' } }
    const refusal = refusalOf(await admin.attempt.workflow({ code: 'never', steps: [step('a', 'echo')], schedule }))
    expect(refusal.field).toBe('input.schedule.schedule.cron')
    expect(await admin.query('{ workflow(code: "never") { version } }')).toBeNull()
  })
})

describe('a run', () => {
  it('follows the graph, and hands outputs on', async () => {
    const joined = ['{{ steps.left.output }}', '{{ steps.right.output }}', '{{ steps.top.output.n }}']
    const run = await runOf(
      [
        step('join', 'echo', joined, ['left', 'right']),
        step('top', 'echo', { n: '{{ input.n }}' }, []),
        step('left', 'echo', 'L{{ steps.top.output.n }}'),
        step('right', 'echo', '{{ input.text }}', ['top']),
      ],
      { input: { n: 4, text: '{{ "{{" }} run.id }}' } },
    )
    expect(run.status).toBe('SUCCEEDED')
    expect(stepsOf(run).join.output).toEqual(['L4', '{{ run.id }}', 4])
    expect([calls[0], calls.at(-1), calls.length]).toEqual(['top', 'join', 4])
  })

  it('has steps of every kind', async () => {
    const [receiver, parent] = [await startReceiver({ body: { ticket: 9 } }), await temporaryFolder()]
    onTestFinished(() => receiver.close().then(() => removeFolder(parent)))
    const { url, first } = newRepository(parent)
    await admin.node({ path: '/projects/web', gitRemotes: [{ name: 'origin', url }] })
    const code = await publish([
      { id: 'ship', target: { change: { action: 'echo', gitRemote: 'origin', gitRev: 'main' } } },
      { id: 'file', target: { outbound: { url: receiver.url, body: { sha: '{{ steps.ship.output.commitSha }}' } } } },
      { id: 'tell', target: { notify: { title: 'Ticket {{ steps.file.output.body.ticket }}' } } },
    ])
    expect(refusalOf(await admin.attempt.create({ workflow: { code } })).message).toMatch(/no git remote "origin"/)
    expect((await admin.run({ workflow: { code } }, { nodePath: '/projects/web' })).status).toBe('SUCCEEDED')
    expect(receiver.requests).toMatchObject([{ json: { sha: first } }])
    expect((await admin.query('{ notifications(first: 1) { nodes { title } } }')).nodes).toEqual([
      { title: 'Ticket 9' },
    ])
  })

  it('sleeps, and keeps to the version that it began with', async () => {
    const code = await publish([{ id: 'nap', target: { sleep: '2h' } }, step('after', 'echo', 1)])
    const { id } = await admin.run({ workflow: { code } })
    await admin.workflow({ code, steps: [step('other', 'echo')] })
    await server.advance(2 * HOUR - 1)
    expect([(await admin.read(id)).status, calls]).toEqual(['RUNNING', []])
    await server.advance(1)
    expect([(await admin.read(id)).status, calls]).toEqual(['SUCCEEDED', ['after']])
  })

  it('retries a step without running the earlier ones again', async () => {
    const { id } = await runOf([step('first', 'echo'), step('second', 'check', 'flaky')])
    await server.advance(2000)
    const run = await admin.read(id)
    expect([run.status, stepsOf(run).second.attempt, calls]).toEqual(['SUCCEEDED', 2, ['first']])
  })

  it('finishes after a kill -9 in each step, and repeats none that had succeeded', { timeout: 240_000 }, async () => {
    // A step kills its server the first time that it runs.
    const { real, user } = await startWith(
      `{ async fatal(input, { stepId }) {
        const fs = await import('node:fs')
        fs.appendFileSync('calls', stepId)
        if (fs.readFileSync('calls', 'utf8').endsWith(stepId + stepId)) return input + stepId
        process.kill(process.pid, 'SIGKILL')
      } }`,
      { PUNCTUAL_LEASE: '2s' },
    )
    const called = () => readFileSync(join(real.database.dataDir, 'calls'), { encoding: 'utf8', flag: 'a+' })
    const steps = [
      step('a', 'fatal', '>'),
      step('b', 'fatal', '{{ steps.a.output }}'),
      step('c', 'fatal', '{{ steps.b.output }}'),
    ]
    await user.workflow({ code: 'fragile', steps })
    const activity = await user.create({ workflow: { code: 'fragile' } })
    // The server may die before it answers.
    await user.start(activity).catch(() => {})
    for (const expected of ['a', 'aab', 'aabbc']) {
      await expect.poll(called, { timeout: 30_000 }).toBe(expected)
      await real.restart()
    }
    const run = await user.until((await user.runsOf(activity))[0].id, { status: 'SUCCEEDED' })
    expect([called(), stepsOf(run).c.output]).toEqual(['aabbcc', '>abc'])
  })

  it('fails with a step, and cancels the rest', async () => {
    const run = await runOf([step('slow', 'wait'), step('bad', 'check', 'bad', []), step('never', 'echo')])
    expect(run).toMatchObject({ status: 'FAILED', error: { message: expect.stringContaining('bad input') } })
    expect(statusesOf(run)).toEqual({ slow: 'CANCELLED', bad: 'FAILED' })
  })

  it('fails on a path that an output does not have', async () => {
    const run = await runOf([step('a', 'echo', {}), step('b', 'echo', '{{ steps.a.output.url }}')])
    expect(run).toMatchObject({ status: 'FAILED', error: { message: expect.stringContaining('steps.a.output.url') } })
  })

  it('fails when the action of a later step was deprecated meanwhile', async () => {
    await admin.action({ code: 'remote' })
    const code = await publish([step('a', 'echo'), step('b', 'remote')])
    await admin.action({ code: 'remote', deprecated: true })
    const run = await admin.run({ workflow: { code } })
    expect([run.status, statusesOf(run)]).toEqual(['FAILED', { a: 'SUCCEEDED', b: 'REJECTED' }])
  })

  it('passes a cancellation on to its children', async () => {
    const code = await publish([
      step('busy', 'wait'),
      { id: 'nap', needs: [], target: { sleep: '1d' } },
      step('z', 'echo'),
    ])
    const id = await admin.start(await admin.create({ workflow: { code } }))
    await expect.poll(() => calls, { timeout: 30_000 }).toEqual(['busy'])
    await admin.cancel(id)
    await server.idle()
    const run = await admin.read(id)
    expect([run.status, statusesOf(run)]).toEqual(['CANCELLED', { busy: 'CANCELLED', nap: 'CANCELLED' }])
  })

  it('takes the pinned version, or else the latest when it fires', async () => {
    const code = await publish([step('a', 'echo', 1)])
    const [pinned, latest] = [
      await admin.create({ workflow: { code, version: 1 } }),
      await admin.create({ workflow: { code } }),
    ]
    await admin.workflow({ code, steps: [step('a', 'echo', 2)] })
    expect([await admin.fire(pinned), await admin.fire(latest)]).toMatchObject(
      [1, 2].map((version) => ({ workflowVersion: version, children: { nodes: [{ output: version }] } })),
    )
    expect(refusalOf(await admin.attempt.create({ workflow: { code, version: 3 } })).message).toMatch(/latest is 2/)
  })

  it('checks its input when saved, and against a newer schema when fired', async () => {
    const steps = [step('a', 'echo')]
    const code = await publish(steps, { inputSchema: { $id: 'input', type: 'string' } })
    expect(refusalOf(await admin.attempt.create({ workflow: { code, input: 1 } })).field).toBe(
      'input.target.workflow.input',
    )
    const activity = await admin.create({ workflow: { code, input: 'a' } })
    await admin.workflow({ code, steps, inputSchema: { $id: 'input', type: 'number' } })
    expect(await admin.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'INVALID_TARGET' })
  })

  it("is open to the workflow's groups, whatever its steps' actions admit", async () => {
    const ann = await admin.member('ann', ['ops'])
    const steps = [step('a', 'check')]
    const code = await publish(steps, { groups: ['ops'] })
    const activity = await ann.create({ workflow: { code, version: 1 } })
    expect((await ann.fire(activity)).status).toBe('SUCCEEDED')
    expect(refusalOf(await ann.attempt.create({ workflow: { code, inputsFrom: 'many' } })).code).toBe('NOT_FOUND')
    await admin.workflow({ code, steps, groups: null })
    expect(await ann.fire(activity)).toMatchObject({ status: 'REJECTED', reason: 'FORBIDDEN' })
    expect(await ann.query(`{ workflow(code: "${code}", version: 1) { code } }`)).toBeNull()
  })
})

describe('inputsFrom', () => {
  const fanOut = (inputsFrom, input, more?) => runOf([step('a', 'check', '{{ input }}')], { inputsFrom, input }, more)

  it.each([0, 1, 150])('makes a child run of each of %d inputs', async (size) => {
    const run = await fanOut('many', size)
    expect([run.status, run.children.totalCount]).toEqual(['SUCCEEDED', size])
    const outputs = run.children.nodes.map((child) => [child.input, child.children.nodes[0].output])
    expect(outputs).toEqual(Array.from({ length: size }, (_, index) => [index, index]))
  })

  it('never expands an input', async () => {
    const activity = await admin.create({
      workflow: { code: await publish([step('a', 'echo', '{{ input }}')]), inputsFrom: 'echo' },
    })
    const run = await admin.fire(activity, ['{{ run.id }}'])
    expect(run.children.nodes[0].children.nodes[0].output).toBe('{{ run.id }}')
  })

  it.each([
    ['fails', ['good', 'bad', 'good'], {}, 'FAILED'],
    ["misses the workflow's schema", ['good', 2, 'good'], { inputSchema: { type: 'string' } }, 'REJECTED'],
  ])('fails when one input %s, and finishes the others', async (_what, inputs, more, status) => {
    const run = await fanOut('echo', inputs, more)
    expect(run.status).toBe('FAILED')
    expect(run.children.nodes.map((child) => child.status)).toEqual(['SUCCEEDED', status, 'SUCCEEDED'])
  })

  it.each([
    ['check', 'bad', /bad input/],
    ['echo', { a: 1 }, /returns an array/],
    ['many', 10_001, /limit for one occurrence is 10000/],
  ])('fails with no child when %s is given %j', async (action, input, message) => {
    const error = { message: expect.stringMatching(message) }
    expect(await fanOut(action, input)).toMatchObject({ status: 'FAILED', error, children: { totalCount: 0 } })
  })

  it('passes a cancellation on to the steps of every input', async () => {
    const code = await publish([{ id: 'nap', target: { sleep: '1d' } }])
    const { id } = await admin.run({ workflow: { code, inputsFrom: 'many', input: 2 } })
    await admin.cancel(id)
    await server.idle()
    const cancelled = (...nodes) => ({ status: 'CANCELLED', children: { nodes } })
    expect(await admin.read(id)).toMatchObject(cancelled(...Array(2).fill(cancelled({ status: 'CANCELLED' }))))
  })
})
