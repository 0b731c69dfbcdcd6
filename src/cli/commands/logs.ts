import { connect } from '../connect.js'
import { followRun, readRun } from '../follow-run.js'
import { sentenceOf } from '../run-words.js'
import { note, type Output, printEvent } from '../terminal.js'

export async function logs(id: string, options: Output & { follow?: boolean }): Promise<void> {
  let lines = 0
  const run = await (options.follow ? followRun : readRun)(await connect(), id, (line) => {
    lines += 1
    printEvent(options, line, () => line.text)
  })
  if (lines === 0) note(`Its log is empty. ${sentenceOf(run)}`)
  else if (options.follow) note(sentenceOf(run))
}
