import type { ManualClock } from '../db/clock/manual-clock.js'
import { Alarm } from '../engine/index.js'
import type { App } from '../services/app.js'

/** Waits until nothing more happens at this instant. A handler may commit a call, which may be due. */
async function settle({ engine, db, storedCalls }: App): Promise<void> {
  for (let before = -1; before !== storedCalls.applied;) {
    before = storedCalls.applied
    await engine.quiet()
    if (db.kind === 'postgres') await storedCalls.applyAll()
  }
}

/** Takes the clock to `until` by way of every instant at which the engine has something to do. */
export async function advance(app: App, clock: ManualClock, until: number): Promise<void> {
  await app.engine.idle()
  await settle(app)
  for (let at = Alarm.earliest(clock); at <= until; at = Alarm.earliest(clock)) {
    clock.pass(Math.max(at, clock.now()))
    Alarm.ringDue(clock)
    await settle(app)
  }
  clock.pass(until)
}
