import { now, timed, until } from '../harness/clock.mjs'
import { awaitHits, latenessOf } from '../harness/firing.mjs'
import { inParallel, times } from '../harness/lists.mjs'
import { RUN_NOW } from '../harness/workflows.mjs'

const CALLERS = 32

export default {
  name: 'run-now',
  group: 'headline',
  title: '10,000 runs of one activity, asked for singly by 32 callers while they are carried out',
  contenders: ['punctual', 'pg-boss'],
  goal: { label: 'runNow, rate', against: 'pg-boss', times: 1 },
  async run(trial) {
    const contender = await trial.start()
    const id = await contender.addManualActivity?.()
    const send = (items) =>
      id
        ? timed(() => inParallel(CALLERS, items, ({ n }) => contender.ask(RUN_NOW, { id, input: { n } })))
        : contender.send(items, { callers: CALLERS })

    async function rate(count) {
      const [first, at] = [trial.takeNumbers(count), Math.floor(now())]
      const items = times(count, (index) => ({ n: first + index, at }))
      const took = await send(items)
      await awaitHits([contender], count)
      await until(contender.isIdle)
      await latenessOf(trial, [contender], items)
      return (count / took) * 1000
    }
    await rate(trial.size(2500))
    await contender.settle()
    trial.record('accepted', await rate(trial.size(10_000)), 'a second')
  },
}
