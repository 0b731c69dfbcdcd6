import { recordGrowth } from '../harness/growth.mjs'
import { noteStep, publish, runToEnd } from '../harness/workflows.mjs'

export default {
  name: 'fan-out',
  group: 'quick',
  title: 'one occurrence that runs a workflow for each of 10,000 inputs',
  async run(trial) {
    const server = await trial.start()
    await publish(server, 'each', [noteStep('note', '{{ input.n }}')])
    const id = await server.addManualActivity({ target: { workflow: { code: 'each', inputsFrom: 'bench.numbers' } } })
    await recordGrowth(trial, 'input', trial.size(10_000, 10), async (count) => {
      const { took } = await runToEnd(trial, server, id, { first: trial.takeNumbers(count), count })
      return took / count
    })
  },
}
