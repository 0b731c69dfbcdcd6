// Child runs: a workflow's steps, a fan-out's inputs, and notices to endpoints.
import { type Principal, principalOf } from '../access/caller.js'
import type { Run } from '../db/entities/run.js'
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
  rejectionFor,
  rejectionOf,
  templateFailure,
  type Verdict,
} from './admit-target.js'
import { completeCancellation } from './cancel.js'
import { RUNS_PER_READ } from './documents.js'
import { endRun } from './end-run.js'
import { refuse } from './firing.js'
import type { Ledger, Notice } from './ledger.js'
import { announceRun } from './notices.js'
import { newRunRow, OpenRun } from './open-run.js'
import { enqueue } from './queueing.js'
import { NOTICE, readySteps, workflowOf } from './work.js'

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
  const rejection = rejectionOf(ledger, child, verdict)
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

interface Starting {
  parent: OpenRun
  steps: Step[]
}

/** Starts each parent's steps whose needs are met, until the ledger is full, and ends the parents that have nothing left. */
export async function advance(ledger: Ledger, parents: OpenRun[]): Promise<void> {
  let starting: Starting[] = []
  let reads = 0
  for (const parent of parents.filter((each) => each.isActive)) {
    const steps = readySteps(parent.row, parent.definition, ledger.rules)
    if (steps.length === 0 && parent.row.plan!.open === 0) endParent(ledger, parent)
    if (steps.length === 0 || ledger.isFull) continue
    starting.push({ parent, steps })
    reads += steps.flatMap(stepsReadBy).length + (ledger.documents.has(parent) ? 0 : 1)
    if (reads < RUNS_PER_READ) continue
    await startSteps(ledger, starting)
    starting = []
    reads = 0
  }
  if (starting.length > 0) await startSteps(ledger, starting)
}

function endParent(ledger: Ledger, parent: OpenRun): void {
  const error = parent.row.plan!.failure
  if (parent.row.status === 'CANCELLING') completeCancellation(ledger, parent)
  else if (error?.type === 'SCHEDULE_TO_CLOSE') endRun(ledger, parent, 'TIMED_OUT', { reason: error.type, error })
  else endRun(ledger, parent, error ? 'FAILED' : 'SUCCEEDED', { error })
}

async function startSteps(ledger: Ledger, starting: Starting[]): Promise<void> {
  const { documents } = ledger
  await documents.read(starting.map(({ parent }) => parent))
  const outputs = await outputsFor(ledger, starting)
  await loadWallets(
    ledger,
    starting.flatMap(({ parent, steps }) => steps.map(({ target }) => ({ run: parent, target }))),
  )
  for (const { parent, steps } of starting) {
    const { row, definition } = parent
    row.plan = { ...row.plan!, begun: [...row.plan!.begun!, ...steps.map(({ id }) => id)] }
    // Who may run a workflow was decided when it fired. Its steps are an admin's.
    const principal: Principal = { username: ownerOf(definition), isAdmin: true, groups: [], agentId: null }
    const event = documents.event(row.triggerEventId)
    const circumstances = {
      principal,
      workflowInput: documents.inputOf(parent),
      steps: outputs.get(row.id),
      event: event && { id: event.id, source: event.source, type: event.type, payload: event.payload },
    }
    for (const step of steps) {
      const child = openChild(ledger, parent, step.id)
      admitChild(ledger, child, judgeTarget(ledger, child, step.target, circumstances))
    }
    if (ledger.isFull) return
  }
}

/** For each parent, the outputs of the steps that the starting ones read. */
async function outputsFor(ledger: Ledger, starting: Starting[]) {
  const outputs = new Map<string | null, NonNullable<TemplateScope['steps']>>()
  const wanted = starting.flatMap(({ parent, steps }) =>
    [...new Set(steps.flatMap(stepsReadBy))].map((stepId) => [parent.row.id, stepId] as const),
  )
  if (wanted.length === 0) return outputs
  for (const [parentId] of wanted) outputs.set(parentId, {})
  const stored = await ledger.tx.query<Pick<Run, 'parentId' | 'stepId' | 'output'>>(
    `select parent_id as "parentId", step_id as "stepId", output
     from unnest($1::uuid[], $2::text[]) w(parent_id, step_id) join run using (parent_id, step_id)`,
    [wanted.map(([parentId]) => parentId), wanted.map(([, stepId]) => stepId)],
  )
  const keep = ({ parentId, stepId, output }: (typeof stored)[number]) => {
    if (stepId !== null && outputs.has(parentId))
      outputs.set(parentId, { ...outputs.get(parentId), [stepId]: { output } })
  }
  stored.forEach(keep)
  // What this transaction has ended is not written yet, and so comes last.
  for (const { row } of ledger.runs.values()) keep(row)
  return outputs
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
