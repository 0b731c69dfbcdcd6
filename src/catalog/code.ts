import { invalid } from '../model/refusal.js'
import { quoted } from '../model/text.js'

const CODE = /^[\p{L}\p{N}_][\p{L}\p{N}_.:/-]{0,127}$/u

/** The code of an action, a workflow, an endpoint, a calendar or a git remote, without surrounding space. */
export function readCode(text: string, field: string[]): string {
  const code = text.trim()
  if (CODE.test(code)) return code
  throw invalid(
    field,
    `${quoted(text)} is not a code. Use up to 128 letters, digits and the marks _ . : / -, starting with a letter or a digit.`,
  )
}
