import schedule from 'node-schedule'
import { expect, it, onTestFinished, vi } from 'vitest'
import { Clock } from '../../src/db/clock/clock.js'
import { Alarm } from '../../src/engine/alarm.js'

const HOUR = 3_600_000

/** Alarms on fake timers, whose monotonic clock is the engine's. */
function setAlarms(...instants: number[]) {
  vi.useFakeTimers()
  const clock = new (class extends Clock {
    now = () => Math.floor(performance.now())
  })()
  const rung: number[] = []
  const alarms: Alarm[] = []
  const add = (at: number) => {
    alarms.push(new Alarm(clock, () => rung.push(clock.now())))
    alarms.at(-1)!.setBy(at)
  }
  instants.forEach(add)
  onTestFinished(() => {
    for (const alarm of alarms) alarm.close()
    vi.useRealTimers()
  })
  return { rung, add, alarms }
}

it('is rung by node-schedule, at its instant, however near', () => {
  const invoke = vi.spyOn(schedule.Job.prototype, 'invoke')
  const { rung } = setAlarms(1, 2, 1000)
  vi.advanceTimersByTime(2000)
  expect(rung).toEqual([1, 2, 1000])
  expect(invoke).toHaveBeenCalledTimes(3)
  expect(vi.getTimerCount()).toBe(0)
})

it.each([-HOUR, -300, 300, HOUR])('rings on time when the wall clock is set by %d ms', (step) => {
  const { rung, add } = setAlarms(1000, 5000)
  vi.advanceTimersByTime(500)
  vi.setSystemTime(Date.now() + step)
  add(510)
  vi.advanceTimersByTime(1500)
  vi.setSystemTime(Date.now() + step)
  vi.advanceTimersByTime(4000)
  expect(rung).toEqual([510, 1000, 5000])
})

it('does not ring once it is cleared', () => {
  const { rung, alarms } = setAlarms(100, 200)
  alarms[0].clear()
  vi.advanceTimersByTime(1000)
  expect(rung).toEqual([200])
})
