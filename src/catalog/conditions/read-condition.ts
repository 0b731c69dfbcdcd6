import { invalid } from '../../model/refusal.js'
import type { Condition } from '../../model/target.js'
import { quoted, readText } from '../../model/text.js'
import { analyseCondition } from './evaluator.js'

const FIELD = ['if']

/** A step's `if` as it is stored. `ancestors` are the steps that it depends on. */
export async function readCondition(given: string, ancestors: string[]): Promise<Condition> {
  const text = readText(given, FIELD).trim()
  const analysis = await analyseCondition(text)
  if ('fault' in analysis) {
    const dashed = ancestors.find((id) => !/^[a-z_]\w*$/i.test(id) && text.includes(`steps.${id}`))
    const cure = dashed
      ? `Write that step as steps[${quoted(dashed)}].`
      : 'Write a CEL expression over `input` and `steps`, like steps.test.status == "FAILED", with no {{ }} around it.'
    throw invalid(FIELD, `The condition is not valid. ${analysis.fault}. ${cure}`)
  }
  const stranger = analysis.steps?.find((id) => !ancestors.includes(id))
  if (stranger === undefined) return { text, reads: analysis.steps ?? ancestors }
  throw invalid(
    FIELD,
    `The condition reads the step ${quoted(stranger)}, on which this one does not depend. Add that to its \`needs\`, or correct the id.`,
  )
}
