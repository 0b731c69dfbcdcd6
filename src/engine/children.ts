// Child runs: a workflow's steps, a fan-out's inputs, and notices to endpoints.
import { type Principal, principalOf } from '../access/caller.js'
import { newId } from '../db/ids.js'
import { ownerOf } from '../model/definition.js'
import type { Json } from '../model/json.js'
import type { Step, Target } from '../model/target.js'
import { instant } from '../model/text.js'
import type { TemplateScope } from '../targets/contract.js'
import { checkWorkflowInput, stepsReadBy } from '../targets/index.js'
import {
  holdPrice,
  isPriced,
  judgeTarget,
  lackOfFunds,
  rejectionFor,
  templateFailure,
  type Verdict,
} from './admit-target.js'
import { completeCancellation } from './cancel.js'
import { endRun } from './end-run.js'
import { refuse } from './firing.js'
import type { Ledger, Notice } from './ledger.js'
import { announceRun } from './notices.js'
import { newRunRow, OpenRun } from './open-run.js'
import { enqueue } from './queueing.js'
import { inputOf, NOTICE, workflowOf } from './work.js'

function openChild(ledger: Ledger, parent: OpenRun, stepId: string | null): OpenRun {
  const above = parent.row
  const row = newRunRow({ ...above, id: newId(ledger.now), firedAt: ledger.now })
  row.parentId = above.id
  row.rootId = above.rootId ?? above.id
  row.stepId = stepId
  row.seq = above.childCount ?? 0
  row.workflowVersion = above.workflowVersion
  row.triggerEventId = above.triggerEventId
  row.traceparent = above.traceparent && ledger.runtime.engine.tracing.newSpan(above.traceparent, row.id)
  above.childCount = row.seq + 1
  if (stepId !== NOTICE) above.plan = { ...above.plan, open: above.plan!.open + 1 }
  return ledger.open(new OpenRun(row, null, parent.revised, ledger.rules))
}

function admitChild(ledger: Ledger, child: OpenRun, verdict: Verdict): void {
  const rejection = verdict.kind === 'rejected' ? verdict : lackOfFunds(ledger, child, verdict)
  if (rejection) {
    refuse(ledger, child, rejection.reason, rejection.message)
    if (child.row.stepId !== NOTICE) ledger.pending.endedChildren.push(child)
    return
  }
  holdPrice(ledger, child, verdict)
  announceRun(ledger, child, 'FIRED', ledger.now)
  if (verdict.kind === 'broken') endRun(ledger, child, 'FAILED', templateFailure(verdict.error))
  else enqueue(ledger, child)
}

export function startInputs(ledger: Ledger, parent: OpenRun, inputs: Json[]): void {
  if (parent.row.status !== 'RUNNING') return
  const workflow = workflowOf(parent.row, parent.definition, ledger.rules)
  for (const input of inputs) {
    const child = openChild(ledger, parent, null)
    child.row.given = { input }
    let verdict: Verdict = { kind: 'admitted', price: 0 }
    try {
      checkWorkflowInput(workflow, input)
    } catch (error) {
      verdict = { kind: 'rejected', ...rejectionFor(error) }
    }
    admitChild(ledger, child, verdict)
  }
  ledger.pending.advancing.add(parent)
}

/** Counts an ended child toward its parent. A step that found no new commits lets the workflow go on. */
export function countChild(ledger: Ledger, parent: OpenRun, { row: child }: OpenRun): void {
  const plan = { ...parent.row.plan!, open: parent.row.plan!.open - 1 }
  parent.row.plan = plan
  ledger.pending.advancing.add(parent)
  if (child.status === 'SUCCEEDED' || child.status === 'SKIPPED') {
    if (child.stepId !== null) plan.done = [...plan.done!, child.stepId]
  } else if (!plan.failure) {
    const which = child.stepId === null ? `The run of input ${child.seq}` : `The step "${child.stepId}"`
    const why = child.message === null ? '.' : `: ${child.message}`
    plan.failure = {
      type: child.stepId === null ? 'ChildFailed' : 'StepFailed',
      message: `${which} ended ${child.status}${why}`,
    }
    if (child.stepId !== null && plan.open > 0) ledger.pending.stopping.push(parent)
  }
}

/** Starts each parent's steps whose needs are met, and ends the parents that have nothing left. */
export async function advance(ledger: Ledger, parents: OpenRun[]): Promise<void> {
  const starting: { parent: OpenRun; step: Step }[] = []
  for (const parent of parents.filter((each) => each.isActive)) {
    const { row } = parent
    const plan = row.plan!
    const steps = plan.begun && !plan.failure && row.status === 'RUNNING' ? readySteps(ledger, parent) : []
    for (const step of steps) starting.push({ parent, step })
    if (steps.length > 0) row.plan = { ...plan, begun: [...plan.begun!, ...steps.map(({ id }) => id)] }
    else if (plan.open > 0) continue
    else if (row.status === 'CANCELLING') completeCancellation(ledger, parent)
    else if (plan.failure) endRun(ledger, parent, 'FAILED', { error: plan.failure })
    else endRun(ledger, parent, 'SUCCEEDED', {})
  }
  if (starting.length === 0) return
  const outputs = await outputsFor(ledger, starting)
  const events = await eventsFor(
    ledger,
    starting.map(({ parent }) => parent),
  )
  await loadWallets(
    ledger,
    starting.map(({ parent, step }) => ({ run: parent, target: step.target })),
  )
  for (const { parent, step } of starting) {
    const { row, definition } = parent
    // Who may run a workflow was decided when it fired. Its steps are an admin's.
    const principal: Principal = { username: ownerOf(definition), isAdmin: true, groups: [], agentId: null }
    const child = openChild(ledger, parent, step.id)
    const scope = {
      workflowInput: inputOf(row, definition),
      steps: outputs.get(row.id),
      event: events.get(row.triggerEventId),
    }
    admitChild(ledger, child, judgeTarget(ledger, child, step.target, { principal, ...scope }))
  }
}

function readySteps({ rules }: Ledger, { row, definition }: OpenRun): Step[] {
  const begun = new Set(row.plan!.begun)
  const done = new Set(row.plan!.done)
  return workflowOf(row, definition, rules).steps.filter(
    (step) => !begun.has(step.id) && step.needs.every((id) => done.has(id)),
  )
}

/** For each parent, the outputs of the steps that the starting ones read. */
async function outputsFor(ledger: Ledger, starting: { parent: OpenRun; step: Step }[]) {
  const outputs = new Map<string, NonNullable<TemplateScope['steps']>>()
  const wanted = starting.flatMap(({ parent, step }) =>
    stepsReadBy(step).map((stepId) => [parent.row.id, stepId] as const),
  )
  if (wanted.length === 0) return outputs
  const stored = await ledger.tx.query<{ parentId: string | null; stepId: string | null; output: Json }>(
    `select parent_id as "parentId", step_id as "stepId", output
     from unnest($1::uuid[], $2::text[]) w(parent_id, step_id) join run using (parent_id, step_id)`,
    [wanted.map(([parentId]) => parentId), wanted.map(([, stepId]) => stepId)],
  )
  // What this transaction has ended is not written yet, and so comes last.
  for (const { parentId, stepId, output } of [...stored, ...[...ledger.runs.values()].map(({ row }) => row)]) {
    if (parentId !== null && stepId !== null) outputs.set(parentId, { ...outputs.get(parentId), [stepId]: { output } })
  }
  return outputs
}

async function eventsFor({ tx }: Ledger, parents: OpenRun[]): Promise<Map<string | null, TemplateScope['event']>> {
  const ids = [...new Set(parents.flatMap(({ row }) => row.triggerEventId ?? []))]
  if (ids.length === 0) return new Map()
  const events = await tx.query<NonNullable<TemplateScope['event']>>(
    'select id, source, type, payload from trigger_event where id = any($1::uuid[])',
    [ids],
  )
  return new Map(events.map((event) => [event.id, event]))
}

const loadWallets = ({ tx, rules, budget }: Ledger, work: { run: OpenRun; target: Target }[]) =>
  budget.loadWallets(
    tx,
    work.filter(({ target }) => isPriced(rules, target)).map(({ run }) => ownerOf(run.definition)),
  )

/** Each notice is a child run, so that it is signed, retried and recorded like any other request. */
export async function sendNotices(ledger: Ledger, notices: Notice[]): Promise<void> {
  const work = notices.map(({ run, type, endpoint }) => {
    const event = `run.${type.toLowerCase()}`
    return { run, event, target: { type: 'OUTBOUND', endpoint, event, body: '{{ input }}' } satisfies Target }
  })
  await loadWallets(ledger, work)
  for (const { run, event, target } of work) {
    const principal = principalOf(ledger.rules, run.definition)
    if (!principal) continue
    const { id: runId, activityId, status, reason, message, attempt, scheduledAt } = run.row
    const data = {
      activityId,
      key: run.definition.key ?? null,
      runId,
      scheduledAt: instant(scheduledAt),
      status,
      reason,
      message,
      attempt,
    }
    const child = openChild(ledger, run, NOTICE)
    child.row.given = { target }
    admitChild(
      ledger,
      child,
      judgeTarget(ledger, child, target, { principal, input: { type: event, timestamp: instant(ledger.now), data } }),
    )
  }
}
