import { connect } from '../connect.js'
import { oneLine, type Output, printResult } from '../terminal.js'

const answer = (approved: boolean) => async (id: string, options: Output & { note?: string }) => {
  const approval = await (await connect()).answerApproval(id, approved, { note: options.note })
  printResult(options, approval, () => `${approved ? 'Approved' : 'Denied'}: ${oneLine(approval.title)}`)
}

export const approve = answer(true)
export const deny = answer(false)
