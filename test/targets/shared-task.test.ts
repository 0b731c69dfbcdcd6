import { expect, it } from 'vitest'
import { SharedTask } from '../../src/targets/change/shared-task.js'

function recorded() {
  const rounds = []
  const task = new SharedTask((signal) => new Promise((finish, fail) => rounds.push({ signal, finish, fail })))
  const join = (controller = new AbortController()) => task.join(controller.signal)
  const begun = (count) => expect.poll(() => rounds.length).toBe(count)
  return { rounds, join, begun }
}

it('gives callers one round, and late ones the next', async () => {
  const { rounds, join, begun } = recorded()
  const early = Promise.all([join(), join(), join()])
  await begun(1)
  const late = Promise.allSettled([join(), join()])
  rounds[0].finish()
  await early
  await begun(2)
  rounds[1].fail('no route')
  expect(await late).toEqual(Array(2).fill({ status: 'rejected', reason: 'no route' }))
  expect(rounds).toHaveLength(2)
})

it('stops a round only when all its callers have left', async () => {
  const { rounds, join, begun } = recorded()
  const callers = [new AbortController(), new AbortController()]
  const waits = callers.map(join)
  await begun(1)
  for (const [index, caller] of callers.entries()) {
    expect(rounds[0].signal.aborted).toBe(false)
    caller.abort('cancelled')
    await expect(waits[index]).rejects.toBe('cancelled')
  }
  expect(rounds[0].signal.aborted).toBe(true)
})

it('serves a caller who comes after a round was given up before it began', async () => {
  const { rounds, join, begun } = recorded()
  const leaver = new AbortController()
  const left = join(leaver)
  leaver.abort('cancelled')
  const stayed = join()
  await expect(left).rejects.toBe('cancelled')
  await begun(1)
  rounds[0].finish()
  await expect(stayed).resolves.toBeUndefined()
})
