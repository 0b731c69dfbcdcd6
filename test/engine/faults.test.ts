// Each is a fault that `npm run chaos` can inject, cut down to the one step that once went wrong.
import { randomUUID } from 'node:crypto'
import pg from 'pg'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { advisoryKey } from '../../src/db/advisory-lock.js'
import { Clock } from '../../src/db/clock/clock.js'
import { untilInstant } from '../../src/engine/alarm.js'
import { open, place } from '../db/open.js'
import { proxyTo } from '../db/proxy.js'
import { administer, migratedDatabase } from '../support/database.js'
import { brief, call, HOUR, iso, onPostgres, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const SOON = { timeout: 30_000 }
const never = { onEvent: { source: 'none' } }

it("rings an alarm on time though the machine's wall clock is set back", async () => {
  const clock = new (class extends Clock {
    now = () => Math.floor(performance.now())
  })()
  const at = clock.now() + 50
  const rung = untilInstant(clock, at)
  const wallClock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() - HOUR)
  onTestFinished(() => wallClock.mockRestore())
  await rung
  expect(clock.now()).toBeGreaterThanOrEqual(at)
})

it('keeps results and due firings while the disk is full, says so, and goes on once there is room', async () => {
  const s = await startScheduler()
  const once = { retryPolicy: { maximumAttempts: 1 } }
  const finishing = await s.create({ schedule: { runAt: iso(START) }, target: call('hold'), execution: once })
  const due = await s.create({ schedule: { runAt: iso(START + 1000) }, target: call('ok') })
  await s.settle()
  await s.app.db.query(
    `create sequence refusals;
     create function full_disk() returns trigger language plpgsql as $$
       begin perform nextval('refusals'); raise 'No space left on device' using errcode = 'disk_full'; end $$;
     create trigger full_disk before insert or update or delete on active_run for each row execute function full_disk()`,
  )
  s.held[0].release('done')
  s.clock.advance(1000)
  await expect(s.runNow(due.id)).rejects.toThrow("DATABASE_UNAVAILABLE: The database's disk is full.")
  await expect
    .poll(async () => (await s.app.db.query('select last_value as n from refusals'))[0].n, SOON)
    .toBeGreaterThan(8)

  await s.app.db.query('drop trigger full_disk on active_run')
  await expect.poll(async () => brief(await s.runs()), SOON).toEqual(['SUCCEEDED', 'SUCCEEDED'])
  expect(await s.runs(finishing.id)).toMatchObject([{ attempt: 1, output: 'done' }])
})

describe.runIf(onPostgres)('on PostgreSQL', () => {
  async function throughProxy(options = {}) {
    const fresh = await place(migratedDatabase)
    const proxy = await proxyTo(fresh.url)
    const s = await startScheduler({ ...options, database: { ...fresh, url: proxy.url } })
    return { s, proxy, direct: (statement: string) => administer(fresh.url, statement) }
  }

  it('renews its lease while every pooled connection waits for a lock', async () => {
    const s = await startScheduler({ settings: { lease: 1000 } })
    const { id } = await s.create({ schedule: never, target: call('ok') })
    const holder = new pg.Client(s.database.url)
    await holder.connect()
    await holder.query('begin; select from activity_state for update')
    // Calls of runNow would share one commit, and so one connection.
    const waiting = Array.from({ length: 12 }, () => s.setEnabled(id, false))
    try {
      await expect.poll(() => s.app.db.poolStats().waiting, SOON).toBeGreaterThan(1)
      const expiry = async () => (await holder.query('select lease_expires_at from server')).rows[0].lease_expires_at
      const before = await expiry()
      await expect.poll(async () => (await expiry()) - before, { timeout: 20_000 }).toBeGreaterThan(1000)
    } finally {
      await holder.end()
      await Promise.all(waiting)
    }
  })

  it('starts though a dead server holds the lock on the config, and no other is there to end it', async () => {
    const database = await place(migratedDatabase)
    await open(database)
    const dead = randomUUID()
    const holder = new pg.Client({ connectionString: database.url, application_name: `punctual:${dead}` })
    await holder.on('error', () => {}).connect()
    onTestFinished(() => holder.end())
    await holder.query(`insert into server values ('${dead}', now(), '[]')`)
    await holder.query(`begin; select pg_advisory_xact_lock(${advisoryKey("'config'")})`)
    const s = await startScheduler({ database, settings: { lease: 1000 } })
    await expect.poll(() => s.app.engine.ready, SOON).toBe(true)
  })

  it('tells of progress once, though the reply to its commit is lost', async () => {
    const { s, proxy } = await throughProxy()
    const events = await s.subscribe('subscription { runEvents { type } }')
    await s.create({ schedule: { runAt: iso(START) }, target: call('hold') })
    await s.settle()
    const cut = proxy.atNext(/PROGRESS.*\bcommit\0/s, (link) => (link.atReply = () => link.cut()), SOON.timeout)
    s.held[0].context.progress({ rows: 1 })
    expect(await cut).toBe(true)
    await s.release(0)
    const types = (await events.until(({ type }) => type === 'SUCCEEDED')).map(({ type }) => type)
    expect(types).toEqual(['FIRED', 'STARTED', 'PROGRESS', 'SUCCEEDED'])
  })

  it('starts no run that was taken from it while the reply to its own take was on the way', async () => {
    const { s, proxy, direct } = await throughProxy({ settings: { lease: 1000 } })
    const { id } = await s.create({ schedule: never, target: call('ok') })
    let delayed
    void proxy.atNext(/FIRED.*\bcommit\0/s, (link) => (delayed = link.far.pause()), SOON.timeout)
    const firing = s.tries.runNow({ id }).catch(() => {})
    await expect.poll(() => direct('select from active_run'), SOON).toHaveLength(1)
    // As another server would leave things, having recovered the run and carried it out.
    await direct(
      `update active_run set status = 'SUCCEEDED', finished_at = fired_at, server_id = null, ready_at = null, fencing_token = 2, version = 9;
       delete from server`,
    )
    await expect.poll(() => direct('select from server'), SOON).toHaveLength(1)
    delayed.resume()
    await firing
    await expect.poll(() => s.app.engine.ready, SOON).toBe(true)
    await s.idle()
    expect(s.calls).toEqual([])
  })
})
