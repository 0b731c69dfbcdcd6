import { recordGrowth } from '../harness/growth.mjs'
import { percentile, times } from '../harness/lists.mjs'
import { noteStep, publish, runToEnd } from '../harness/workflows.mjs'

export default {
  name: 'chain',
  group: 'quick',
  title: 'a workflow of 200 steps, each after the one before',
  async run(trial) {
    const server = await trial.start()
    const whole = Math.min(200, trial.size(200, 20))
    const gaps = []
    await recordGrowth(trial, 'step', whole, async (count) => {
      const first = trial.takeNumbers(count)
      const code = `chain-${first}`
      const steps = times(count, (index) => noteStep(`step-${index}`, first + index))
      await publish(server, code, steps)
      const id = await server.addManualActivity({ target: { workflow: { code } } })
      const { took, noted } = await runToEnd(trial, server, id, { first, count })
      if (count === whole) gaps.push(...noted.slice(1).map((at, index) => at - noted[index]))
      return took / count
    })
    trial.record('p50 from one step to the next', percentile(gaps, 0.5), 'ms', { atMost: 10 })
    trial.record('p99 from one step to the next', percentile(gaps, 0.99), 'ms', { atMost: 10 })
  },
}
