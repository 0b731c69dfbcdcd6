import { expect, it } from 'vitest'
import { inTurn } from '../../src/services/in-turn.js'

it('lets timers fire between long computations, and gives each its result or its error', async () => {
  const order = []
  const slow = (name) => () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15)
    order.push(name)
    if (name === 'wrong') throw new Error('It broke.')
    return name
  }
  const ticking = setInterval(() => order.push('tick'), 1)
  const outcomes = await Promise.allSettled(['a', 'b', 'wrong', 'c'].map((name) => inTurn(slow(name))))
  clearInterval(ticking)
  expect(outcomes).toMatchObject([{ value: 'a' }, { value: 'b' }, { reason: { message: 'It broke.' } }, { value: 'c' }])
  expect(order.join(' ')).toMatch(/^a (tick )*b (tick )+wrong (tick )+c$/)
})
