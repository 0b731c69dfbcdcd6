import { expect, it, onTestFinished, vi } from 'vitest'
import { Completer } from '../../src/engine/dispatch/completer.js'
import { play, sampleMix } from '../support/mix.js'

it("records the same from a server's copies as under the activities' locks", async () => {
  const { deliver } = Completer.prototype
  const spy = vi.spyOn(Completer.prototype, 'deliver')
  onTestFinished(() => spy.mockRestore())
  const activities = sampleMix(3)

  const quick = await play(activities)
  const unlocked = spy.mock.calls.flatMap(([entries, locking]) => (locking === false ? entries : []))
  spy.mockImplementation(function (entries) {
    return deliver.call(this, entries, true)
  })
  const locked = await play(activities)

  expect(quick.seen).toEqual(locked.seen)
  const kinds = unlocked.flatMap(([{ run }, { end }]) => (end ? `${run.row.stepId ?? 'run'} ${end.outcome.kind}` : []))
  expect(kinds).toEqual(expect.arrayContaining(['run succeeded', 'run failed', 'second succeeded']))
})
