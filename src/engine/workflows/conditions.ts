// The `if` of steps whose needs are met.
import { evaluateConditions } from '../../catalog/conditions/evaluator.js'
import type { Answer, StepResults } from '../../catalog/conditions/messages.js'
import type { Step } from '../../model/target.js'
import { quoted, storable } from '../../model/text.js'
import { refuse } from '../firing/create-run.js'
import { endRun } from '../runs/end-run.js'
import { announceRun } from '../runs/notify-rules.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

/** How long one transaction goes on asking. */
const BUDGET_MS = 100
const spent = new WeakMap<UnitOfWork, number>()

/** For each parent, the answers to its steps' conditions. A step that gets none is left to a later transaction. */
export async function answerConditions(
  uow: UnitOfWork,
  starting: { parent: OpenRun; steps: Step[] }[],
  results: Map<string, StepResults>,
): Promise<Map<OpenRun, Map<Step, Answer>>> {
  const answers = new Map<OpenRun, Map<Step, Answer>>()
  const asked = starting.flatMap(({ parent, steps }) =>
    steps.flatMap((step) => (step.condition ? { parent, step } : [])),
  )
  const before = spent.get(uow) ?? 0
  if (asked.length === 0 || before > BUDGET_MS) return answers
  const began = performance.now()
  const given = await evaluateConditions(
    asked.map(({ parent, step: { condition } }) => ({
      text: condition!.text,
      input: uow.documents.inputOf(parent),
      steps: Object.fromEntries(condition!.reads.map((id) => [id, results.get(parent.row.id)![id]!])),
    })),
  )
  spent.set(uow, before + performance.now() - began)
  given.forEach((answer, index) => {
    const { parent, step } = asked[index]!
    answers.set(parent, (answers.get(parent) ?? new Map()).set(step, answer))
  })
  return answers
}

/** Ends a new step whose condition is false, or has no answer. */
export function passOver(uow: UnitOfWork, child: OpenRun, { condition }: Step, answer: false | string): void {
  const subject = `Its condition ${quoted(condition!.text)}`
  if (answer === false) {
    uow.pending.endedChildren.push(refuse(uow, child, 'CONDITION', `${subject} was false.`))
    return
  }
  announceRun(uow, child, 'FIRED', uow.now)
  endRun(uow, child, 'FAILED', {
    error: { type: 'ConditionError', message: storable(`${subject} failed. ${answer}.`) },
  })
}
