import { connect } from '../connect.js'
import { type ActivityOptions, findActivity } from '../find-activity.js'
import { type FiringOptions, showFired } from '../show-fired.js'
import { note } from '../terminal.js'

type Options = ActivityOptions & FiringOptions & { input?: { value: unknown }; idempotencyKey?: string }

export async function run(given: string, options: Options): Promise<void> {
  const client = await connect()
  const { id } = await findActivity(client, given, options)
  const fired = await client.runNow(id, { input: options.input?.value, idempotencyKey: options.idempotencyKey })
  if (fired.deduplicated) note('This idempotency key has fired before, so this is that run.')
  await showFired(client, fired, options)
}
