import { actOnMany, type ManyOptions, takesMany } from '../act-on-many.js'
import { connect } from '../connect.js'
import { chooseRuns, CHOOSING_RUNS, type RunOptions } from '../run-filter.js'
import { sentenceOf } from '../run-words.js'
import { printResult } from '../terminal.js'

export async function cancel(id: string | undefined, options: RunOptions & ManyOptions): Promise<void> {
  if (takesMany(id, options, CHOOSING_RUNS, 'a run')) {
    const client = await connect()
    const { filter, which } = await chooseRuns(client, options)
    return actOnMany(options, { one: 'run', which, done: 'cancelled' }, (more) => client.cancelRuns(filter, more))
  }
  const run = await (await connect()).cancelRun(id)
  printResult(options, run, () => sentenceOf(run))
}
