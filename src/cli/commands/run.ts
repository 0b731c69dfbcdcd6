import { connect } from '../connect.js'
import { FAILED } from '../exit.js'
import { type ActivityOptions, findActivity } from '../find-activity.js'
import { followRun } from '../follow-run.js'
import { hasEnded, sentenceOf } from '../run-words.js'
import { note, printResult } from '../terminal.js'

type Options = ActivityOptions & { wait?: boolean; input?: { value: unknown }; idempotencyKey?: string }

export async function run(given: string, options: Options): Promise<void> {
  const client = await connect()
  const { id } = await findActivity(client, given, options)
  const { idempotencyKey } = options
  const {
    run: fired,
    confirmation,
    deduplicated,
  } = await client.runNow(id, { input: options.input?.value, idempotencyKey })
  if (!fired) {
    if (options.wait) process.exitCode = FAILED
    return printResult(
      options,
      { confirmation },
      () => `Nothing runs until the agent's user approves the confirmation ${confirmation!.id}.`,
    )
  }
  if (deduplicated) note('This idempotency key has fired before, so this is that run.')
  if (options.wait && fired.status === 'QUEUED' && fired.message) note(sentenceOf(fired))
  const run = options.wait ? await followRun(client, fired.id, ({ text }) => note(text)) : fired
  if (hasEnded(run) && run.status !== 'SUCCEEDED') process.exitCode = FAILED
  printResult(
    options,
    run,
    () => sentenceOf(run) + (run.output == null ? '' : `\n${JSON.stringify(run.output, null, 2)}`),
  )
}
