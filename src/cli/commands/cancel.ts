import { connect } from '../connect.js'
import { sentenceOf } from '../run-words.js'
import { type Output, printResult } from '../terminal.js'

export async function cancel(id: string, options: Output): Promise<void> {
  const run = await (await connect()).cancelRun(id)
  printResult(options, run, () => sentenceOf(run))
}
