import type { Client } from '../client/index.js'
import { FAILED } from './exit.js'
import { followRun } from './follow-run.js'
import { hasEnded, sentenceOf } from './run-words.js'
import { note, type Output, printResult } from './terminal.js'

export type FiringOptions = Output & { wait?: boolean }

/** Prints what became of a run that was just fired, or with `wait` what becomes of it. */
export async function showFired(
  client: Client,
  { run: fired, confirmation }: Awaited<ReturnType<Client['runNow']>>,
  options: FiringOptions,
): Promise<void> {
  if (!fired) {
    if (options.wait) process.exitCode = FAILED
    return printResult(
      options,
      { confirmation },
      () => `Nothing runs until the agent's user approves the confirmation ${confirmation!.id}.`,
    )
  }
  if (options.wait && fired.status === 'QUEUED' && fired.message) note(sentenceOf(fired))
  const run = options.wait ? await followRun(client, fired.id, ({ text }) => note(text)) : fired
  if (hasEnded(run) && run.status !== 'SUCCEEDED') process.exitCode = FAILED
  printResult(
    options,
    run,
    () => sentenceOf(run) + (run.output == null ? '' : `\n${JSON.stringify(run.output, null, 2)}`),
  )
}
