import { z } from 'zod'
import { defineAction } from '../../src/index.js'

/** An action that notes each call, and whose `hold` makes the calls from then on wait for `release`. */
export function recording() {
  const calls: { text: string; at: string }[] = []
  const gate = {}
  const note = defineAction({
    code: 'note',
    input: z.strictObject({ text: z.string() }),
    async handler({ text }, { scheduledAt }) {
      calls.push({ text, at: scheduledAt })
      await gate.held
    },
  })
  return {
    note,
    calls,
    texts: () => calls.map(({ text }) => text),
    hold() {
      gate.held = new Promise((resolve) => (gate.release = resolve))
    },
    release: () => gate.release(),
  }
}
