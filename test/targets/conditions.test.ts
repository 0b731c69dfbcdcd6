import { afterAll, describe, expect, it } from 'vitest'
import { evaluateConditions } from '../../src/catalog/conditions/evaluator.js'
import { call } from '../support/scheduler.js'
import { startTestServer } from '../support/server.js'
import { ONCE, refusalOf, schedulingOn, stepsOf } from './scheduling.js'

const server = await startTestServer({
  config: {
    actions: {
      echo: (input) => input,
      broken() {
        throw new Error('It broke.')
      },
    },
  },
})
afterAll(() => server.close())
const admin = schedulingOn(server)
let count = 0

const step = (id, more = {}) => ({ id, target: call('echo', id), ...more })
const statusesOf = (run) => Object.fromEntries(run.children.nodes.map(({ stepId, status }) => [stepId, status]))
async function runOf(steps, input?) {
  const code = `flow${count++}`
  await admin.workflow({ code, steps })
  return admin.run({ workflow: { code, input } })
}

describe('a condition', () => {
  it('skips its step when it is false, with a null output, and later steps go on', async () => {
    const run = await runOf(
      [
        step('count', { target: call('echo', { rows: 3 }) }),
        step('few', { if: 'steps.count.output.rows < 5 && input.mode == "fast"' }),
        step('many', { if: 'steps.count.output.rows >= 5' }),
        step('last', { if: 'steps.many.status == "SKIPPED"', target: call('echo', ['{{ steps.many.output }}']) }),
      ],
      { mode: 'fast' },
    )
    expect(run.status).toBe('SUCCEEDED')
    expect(stepsOf(run)).toMatchObject({
      few: { status: 'SUCCEEDED' },
      many: { status: 'SKIPPED', reason: 'CONDITION', output: null, attempt: 0 },
      last: { status: 'SUCCEEDED', output: [null] },
    })
  })

  it('is asked before the templates of its step are filled in', async () => {
    const run = await runOf([step('a', { if: 'has(input.name)', target: call('echo', '{{ input.name }}') })], {})
    expect([run.status, statusesOf(run)]).toEqual(['SUCCEEDED', { a: 'SKIPPED' }])
  })

  it('sees only the steps that it depends on, when it takes them all', async () => {
    const run = await runOf([
      step('first-one'),
      step('beside', { needs: [] }),
      step('all', { needs: ['first-one'], if: 'steps.all(id, id == "first-one") && steps["first-one"].output != ""' }),
    ])
    expect(statusesOf(run).all).toBe('SUCCEEDED')
  })

  it.each([
    ['reads what is not there', 'input.missing', /No such key: missing/],
    ['gives no boolean', 'input.name', /no boolean/],
  ])('that %s fails its step', async (_, condition, message) => {
    const run = await runOf([step('a', { if: condition }), step('b')], { name: 'Ann' })
    expect([run.status, statusesOf(run)]).toEqual(['FAILED', { a: 'FAILED' }])
    expect(stepsOf(run).a.error).toEqual({ type: 'ConditionError', message: expect.stringMatching(message) })
  })

  it('that would never end fails its step, and the one behind it is still answered', async () => {
    const endless = step('endless', { if: 'input.matches("^(a+)+$")', continueOnFailure: true })
    const run = await runOf([endless, step('next', { needs: [], if: 'size(input) > 3' })], `${'a'.repeat(60)}!`)
    expect(statusesOf(run)).toEqual({ endless: 'FAILED', next: 'SUCCEEDED' })
    expect(stepsOf(run).endless.message).toMatch(/longer than the limit of 1000 ms/)
  })

  it('leaves the event loop free meanwhile', async () => {
    const input = Array.from({ length: 2000 }, (_, index) => index)
    const text = 'input.all(a, input.all(b, input.all(c, a + b + c >= 0.0)))'
    const answer = evaluateConditions([{ text, input, steps: {} }])
    expect(await Promise.race([answer, new Promise((resolve) => setTimeout(resolve, 20, 'timer'))])).toBe('timer')
    expect(await answer).toEqual([expect.stringMatching(/longer than the limit/)])
  })

  it("takes any key of a user's as data", async () => {
    const input = JSON.parse('{"constructor": 1, "__proto__": 2}')
    const text = 'input.constructor == 1 && input["__proto__"] == 2 && !has(input.toString)'
    expect(await evaluateConditions([{ text, input, steps: {} }])).toEqual([true])
  })

  it.each([
    ['does not parse', 'input.a ==', /not valid.*character 11/],
    ['is blank', ' ', /not valid/],
    ['is a template', '{{ input.ok }}', /no \{\{ \}\} around it/],
    ['has an unknown variable', 'event.id == "a"', /Unknown variable: event/],
    ['can give no boolean', '1 + 1', /type int/],
    ['reads a step beside it', 'steps.beside.status == "FAILED"', /reads the step "beside", on which/],
    ['reads one in a macro', '[1].all(n, steps["beside"].output == n)', /reads the step "beside"/],
    ['reads itself', 'has(steps.check.output)', /reads the step "check"/],
    ['reads what no step has', 'steps["first-one"].error == null', /no "error"/],
    ['subtracts by mistake', 'steps.first-one.status == "FAILED"', /steps\["first-one"\]/],
  ])('that %s is refused, by the id of its step', async (_, condition, message) => {
    const steps = [step('first-one'), step('beside'), step('check', { needs: ['first-one'], if: condition })]
    const refusal = refusalOf(await admin.attempt.workflow({ code: 'refused', steps }))
    expect(refusal).toMatchObject({ code: 'INVALID', field: 'input.steps.2.if' })
    expect(refusal.message).toMatch(/^In the step "check": /)
    expect(refusal.message).toMatch(message)
  })

  it('is read back as it was published', async () => {
    const steps = [step('a', { needs: [], if: 'input.go', continueOnFailure: true })]
    expect((await admin.workflow({ code: 'read', steps })).definition.steps).toEqual(steps)
    const [shown] = (
      await admin.query('{ workflow(code: "read") { steps { type if continueOnFailure attributesJson } } }')
    ).steps
    expect(shown).toMatchObject({ type: 'ACTION_CALL', if: 'input.go', continueOnFailure: true })
    expect(JSON.parse(shown.attributesJson)).toMatchObject({ if: 'input.go', continue_on_failure: true })
  })
})

describe('continueOnFailure', () => {
  it('lets later steps see the failure, and the workflow succeed', async () => {
    const run = await runOf([
      step('check', { target: call('broken'), continueOnFailure: true, ...ONCE }),
      step('undo', { if: 'steps.check.status == "FAILED" && steps.check.output == null' }),
      step('announce', { if: 'steps.check.status == "SUCCEEDED"' }),
    ])
    expect(run.status).toBe('SUCCEEDED')
    expect(statusesOf(run)).toEqual({ check: 'FAILED', undo: 'SUCCEEDED', announce: 'SKIPPED' })
  })

  it('does not cover a step that somebody cancels', async () => {
    const run = await runOf([step('nap', { target: { sleep: '1h' }, continueOnFailure: true }), step('next')])
    await admin.cancel(stepsOf(run).nap.id)
    const ended = await admin.read(run.id)
    expect([ended.status, statusesOf(ended)]).toEqual(['FAILED', { nap: 'CANCELLED' }])
  })
})
