import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest'
import { DatabaseClock } from '../../src/db/clock/database-clock.js'
import { ManualClock } from '../../src/db/clock/manual-clock.js'
import { runningDatabase } from '../support/warm-database.js'
import { open } from './open.js'

afterEach(() => void vi.useRealTimers())

/** A clock on a database whose time and latency the test sets. */
async function simulated() {
  vi.useFakeTimers()
  const database = { offset: 1_800_000_000_000, latency: 0, away: false, moves: 0 }
  const time = () => performance.now() + database.offset
  const query = async () => {
    if (database.away) throw new Error('away')
    const now = time()
    if (database.latency > 0) await new Promise((resolve) => setTimeout(resolve, database.latency))
    return [{ now }]
  }
  const clock = await DatabaseClock.start({ query })
  clock.on('moved', () => database.moves++)
  onTestFinished(() => clock.stop())
  return { clock, database, time }
}

describe("the database's clock", () => {
  it("is never ahead of the real database, whatever this machine's wall clock says", async () => {
    const db = await open(await runningDatabase())
    const [{ before }] = await db.query('select clock_timestamp() as before')
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2001-01-01') })
    const clock = await DatabaseClock.start(db)
    onTestFinished(() => clock.stop())
    expect(clock.now()).toBeGreaterThanOrEqual(before)
    for (let n = 0; n < 200; n++) {
      const now = clock.now()
      const [{ after }] = await db.query('select clock_timestamp() as after')
      expect(now).toBeLessThanOrEqual(after)
    }
  })

  it.each([3_600_000, -3_600_000])('follows a jump of %d ms, and says that it moved', async (jump) => {
    const { clock, database, time } = await simulated()
    clock.now()
    database.offset += jump
    await vi.advanceTimersByTimeAsync(5000)
    expect([clock.now(), database.moves]).toEqual([time(), 1])
  })

  it('stands still for a small step back, and says nothing', async () => {
    const { clock, database, time } = await simulated()
    await vi.advanceTimersByTimeAsync(4999)
    const before = clock.now()
    database.offset -= 40
    await vi.advanceTimersByTimeAsync(20)
    expect(clock.now()).toBe(before)
    await vi.advanceTimersByTimeAsync(30)
    expect([clock.now(), database.moves]).toEqual([time(), 0])
  })

  it('is not set back by slow answers or an outage', async () => {
    const { clock, database, time } = await simulated()
    database.latency = 800
    await vi.advanceTimersByTimeAsync(8000)
    database.away = true
    await vi.advanceTimersByTimeAsync(20_000)
    expect([time() - clock.now(), database.moves]).toEqual([1, 0])
    Object.assign(database, { away: false, latency: 0 })
    await vi.advanceTimersByTimeAsync(5000)
    expect(clock.now()).toBe(time())
  })
})

it('a manual clock moves only when it is moved, and says so', () => {
  const clock = new ManualClock(1000)
  const seen = []
  clock.on('moved', () => seen.push(clock.now()))
  clock.advance(500)
  clock.set(20)
  expect(seen).toEqual([1500, 20])
})
