import { describe, expect, it, onTestFinished } from 'vitest'
import { startPostgres } from '../../bench/harness/postgres.mjs'
import { holderOf } from '../access/people.js'
import { removeFolder, temporaryFolder } from '../support/database.js'
import { brief, call, HOUR, iso, onPostgres, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const SOON = { timeout: 30_000 }
const EVENTS = 'subscription ($after: String) { runEvents(after: $after) { type runId cursor } }'
const never = { onEvent: { source: 'none' } }

/** A server on a PostgreSQL of its own, and a way to start more. */
async function deploy() {
  const postgres = await startPostgres(['fsync=off'])
  const { url, client } = await postgres.freshDatabase()
  await client.end()
  const database = { url, dataDir: await temporaryFolder() }
  onTestFinished(() => Promise.all([postgres.stop(), removeFolder(database.dataDir)]))
  const s = await startScheduler({ database })
  const reconnected = () => expect.poll(async () => (await fetch(`${s.url}/readyz`)).status, SOON).toBe(200)
  return { s, postgres, reconnected, another: () => startScheduler({ database, clock: s.clock }) }
}

const cursorOf = async (s) => (await s.gql('{ eventCursor }')).eventCursor

describe.runIf(onPostgres)('a failover', () => {
  it('that loses commits stops no firing, keeps no token, and expires the cursors from the lost part', async () => {
    const { s, postgres, reconnected, another } = await deploy()
    const admin = holderOf(s)
    const due = await s.create({ schedule: { runAt: iso(START + HOUR) }, target: call('ok') })
    const { id } = await s.create({ schedule: never, target: call('ok'), overlapPolicy: 'ALLOW' })
    const revoked = await admin.withToken({})
    const kept = await cursorOf(s)
    const takeOver = await postgres.replicate()
    const [lostToken] = [await admin.withToken({}), await admin.withToken({})]
    const live = await s.subscribe(EVENTS)
    await s.runNow(id)
    const lost = (await live.take(3)).at(-1).cursor
    await takeOver()

    // Another server takes the log past the lost positions.
    const other = await another()
    await holderOf(other).must('revokeToken', { id: revoked.tokenId })
    const runs = [await other.runNow(id), await other.runNow(id), await other.runNow(id)]
    await other.idle()
    await other.stop()
    await reconnected()

    expect((await live.failure()).code).toBe('CURSOR_EXPIRED')
    expect(live.events).toHaveLength(3)
    expect((await (await s.subscribe(EVENTS, { after: lost })).failure()).code).toBe('CURSOR_EXPIRED')
    const resumed = await (await s.subscribe(EVENTS, { after: kept })).take(9)
    expect(new Set(resumed.map(({ runId }) => runId))).toEqual(new Set(runs.map((run) => run.id)))
    expect([await revoked.signsIn(), await lostToken.signsIn()]).toEqual([false, false])
    await s.advance(HOUR)
    expect(brief(await s.runs(due.id))).toEqual(['SUCCEEDED'])
  })

  it('that loses nothing keeps every cursor, subscriber and attempt', async () => {
    const { s, postgres, reconnected } = await deploy()
    const { id } = await s.create({ schedule: never, target: call('hold') })
    const live = await s.subscribe(EVENTS)
    await s.runNow(id)
    const [, { cursor }] = await live.take(2)
    await (
      await postgres.replicate()
    )()
    await reconnected()
    s.held[0].release('done')
    const ended = await live.take()
    expect(ended).toMatchObject([{ type: 'SUCCEEDED' }])
    expect(await (await s.subscribe(EVENTS, { after: cursor })).take()).toEqual(ended)
    expect(await s.runs(id)).toMatchObject([{ attempt: 1, output: 'done' }])
  })
})
