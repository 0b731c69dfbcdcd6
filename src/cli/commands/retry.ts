import { actOnMany, type ManyOptions, takesMany } from '../act-on-many.js'
import { connect } from '../connect.js'
import { WrongUsage } from '../exit.js'
import { chooseRuns, CHOOSING_RUNS, type RunOptions } from '../run-filter.js'
import { type FiringOptions, showFired } from '../show-fired.js'
import { note } from '../terminal.js'

export async function retry(id: string | undefined, options: RunOptions & ManyOptions & FiringOptions): Promise<void> {
  if (takesMany(id, options, CHOOSING_RUNS, 'a run')) {
    if (options.wait) throw new WrongUsage('--wait follows one run. "punctual watch" follows many.')
    const client = await connect()
    const { filter, which } = await chooseRuns(client, options)
    return actOnMany(options, { one: 'run', which, done: 'retried' }, (more) => client.retryRuns(filter, more))
  }
  const client = await connect()
  const fired = await client.retryRun(id)
  if (fired.deduplicated) note('It has been retried or backfilled before, so this is that run.')
  await showFired(client, fired, options)
}
