// Adds waiting steps by their folder, their API input and one registration, and changes nothing else.
import { InputType } from 'type-graphql'
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest'
import { StepTargetInput } from '../../src/api/activities/target-inputs.js'
import { Nullable, Required } from '../../src/api/fields.js'
import { Duration } from '../../src/api/scalars.js'
import { endWait, transact } from '../../src/engine/index.js'
import { migratedDatabase } from '../support/database.js'
import { HOUR } from '../support/scheduler.js'
import { startTestServer } from '../support/server.js'
import { logOf, schedulingOn, stepsOf } from './scheduling.js'
import { TABLES } from './signal/kind.js'

vi.mock('../../src/targets/kinds.js', async (original) => {
  const { signal, askThenSignal } = await import('./signal/kind.js')
  return { KINDS: [...(await original()).KINDS, signal, askThenSignal] }
})

class SignalInput {}
Required(() => String, 'It may hold templates.')(SignalInput.prototype, 'name')
Required(() => Duration, 'How long to wait.')(SignalInput.prototype, 'timeout')
InputType()(SignalInput)
for (const member of ['signal', 'ask'])
  Nullable(() => SignalInput, 'Waits for a signal.')(StepTargetInput.prototype, member)

const config = { actions: { echo: (input) => input } }
let database, server, admin, oncall

async function start(clock?) {
  server = await startTestServer({ config, database, clock })
  admin = schedulingOn(server)
}

beforeAll(async () => {
  database = await migratedDatabase()
  await start()
  for (const table of TABLES) await server.app.db.query(table)
  oncall = (await admin.member('oncall', ['ops'])).token
})
afterAll(async () => {
  await server.close()
  await database.drop()
})

const waits = (name) =>
  server.app.db.query('select run_id as id, activity_id as "activityId" from signal_wait where name = $1', [name])

/** What the kind's own mutation would do. Resolves to how many waits it ended. */
const answer = (runs, output) =>
  transact(
    server.app,
    {},
    async (uow) =>
      (await uow.lockRuns(runs)).filter((run) => endWait(uow, run, { status: 'SUCCEEDED', output })).length,
  )

describe.each(['signal', 'ask'])('a new kind of step, %s,', (member) => {
  const steps = [
    { id: 'name', target: { actionCall: { action: 'echo', input: '{{ input }}' } } },
    { id: 'wait', target: { [member]: { name: '{{ steps.name.output }}', timeout: 'PT1H' } } },
    { id: 'after', target: { actionCall: { action: 'echo', input: '{{ steps.wait.output }}' } } },
  ]
  const fire = (name) => admin.run({ workflow: { code: member, input: name } })

  beforeAll(() => admin.workflow({ code: member, steps }))

  it('is published, read back and refused like any other', async () => {
    const { definition } = await admin.workflow({ code: `${member}-copy`, steps })
    expect(definition.steps[1].target).toEqual(steps[1].target)
    const { userErrors } = await admin.attempt.workflow({ code: 'bad', steps: steps.slice(1) })
    expect(userErrors).toMatchObject([{ field: ['input', 'steps', '0', 'target', member, 'name'] }])
  })

  it('waits in the database across a restart, tells people, and goes on once for two answers', async () => {
    const name = `${member}-paid`
    const run = await fire(name)
    expect(stepsOf(run).wait.status).toBe('RUNNING')
    expect(logOf(stepsOf(run).wait)).toEqual(member === 'ask' ? [`Asked for ${name}`] : [])
    expect(await server.app.db.query('select id from active_run where server_id is not null')).toEqual([])
    const { notifications } = await server.gql('{ notifications { nodes { title } } }', {}, oncall)
    expect(notifications.nodes).toContainEqual({ title: `Send ${name}` })

    await server.close()
    await start(server.clock)
    const waiting = await waits(name)
    expect((await Promise.all([answer(waiting, 'yes'), answer(waiting, 'yes')])).sort()).toEqual([0, 1])
    const ended = await admin.until(run.id, { status: 'SUCCEEDED' })
    expect(ended.children.totalCount).toBe(3)
    expect(stepsOf(ended).after.output).toBe('yes')
    expect(await waits(name)).toEqual([])
  })

  it('ends as it begins if what it waits for came early', async () => {
    await server.app.db.query("insert into signal values ($1, 'early')", [`${member}-early`])
    const run = await fire(`${member}-early`)
    expect([run.status, stepsOf(run).after.output]).toEqual(['SUCCEEDED', 'early'])
  })

  it('expires by its own rule', async () => {
    const { id } = await fire(`${member}-never`)
    await server.advance(HOUR - 1)
    expect(stepsOf(await admin.read(id)).wait.status).toBe('RUNNING')
    await server.advance(1)
    const run = await admin.read(id)
    expect(run.status).toBe('FAILED')
    expect(stepsOf(run).wait).toMatchObject({ status: 'TIMED_OUT', attempt: 1, error: { type: 'NO_SIGNAL' } })
    expect(await waits(`${member}-never`)).toEqual([])
  })

  it('is cancelled at once with its workflow, and hears of it', async () => {
    const { id } = await fire(`${member}-moot`)
    expect(await waits(`${member}-moot`)).toHaveLength(1)
    await admin.cancel(id)
    const run = await admin.read(id)
    expect([run.status, stepsOf(run).wait.status]).toEqual(['CANCELLED', 'CANCELLED'])
    expect(await waits(`${member}-moot`)).toEqual([])
  })
})
