import { expect, it, onTestFinished, vi } from 'vitest'
import { Completer } from '../../src/engine/dispatch/completer.js'
import { play, sampleMix } from '../support/mix.js'

it("records the same from a server's copies as under the activities' locks", async () => {
  const { deliver } = Completer.prototype
  const spy = vi.spyOn(Completer.prototype, 'deliver')
  onTestFinished(() => spy.mockRestore())
  const activities = sampleMix(3)

  async function playWith(alwaysLock: boolean) {
    const fromCopies = []
    spy.mockImplementation(function (entries, locking) {
      const { reported } = this.holder
      if (!vi.isMockFunction(reported)) {
        this.holder.reported = vi.fn((held, report, found) => {
          // A write under the locks drops the copies, also when it follows one from stale copies.
          if (report.end && (held.state ?? held.parent)) {
            fromCopies.push(`${held.run.row.stepId ?? 'run'} ${report.end.outcome.kind}`)
          }
          reported.call(this.holder, held, report, found)
        })
      }
      return deliver.call(this, entries, alwaysLock || locking)
    })
    const { seen } = await play(activities)
    return { seen, fromCopies }
  }
  const quick = await playWith(false)
  const locked = await playWith(true)

  expect(quick.seen).toEqual(locked.seen)
  expect(quick.fromCopies).toEqual(expect.arrayContaining(['run succeeded', 'run failed', 'second succeeded']))
  expect(locked.fromCopies).toEqual([])
})
