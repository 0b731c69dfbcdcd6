// A workflow's steps, each started once its needs are met.
import type { Principal } from '../../access/caller.js'
import type { StepResults } from '../../catalog/conditions/messages.js'
import type { ActiveRun } from '../../db/entities/run.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import { ownerOf } from '../../model/definition.js'
import type { Step } from '../../model/target.js'
import { stepsReadBy } from '../../targets/index.js'
import { judgeTarget } from '../admission/admit-target.js'
import { completeCancellation } from '../runs/cancel.js'
import { endRun } from '../runs/end-run.js'
import { RUNS_PER_READ } from '../unit-of-work/documents.js'
import { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { admitChild, loadWallets, openChild } from './child-run.js'
import { answerConditions, passOver } from './conditions.js'
import { readySteps } from './ready-steps.js'
import { earlierSteps, resumeStep } from './resume.js'

interface Starting {
  parent: OpenRun
  steps: Step[]
}

/** Starts each parent's steps whose needs are met, until the unit of work is full, and ends the parents that have nothing left. */
export async function advance(uow: UnitOfWork, parents: OpenRun[]): Promise<void> {
  let starting: Starting[] = []
  let reads = 0
  const ending: OpenRun[] = []
  for (const parent of parents.filter((each) => each.isActive)) {
    const steps = readySteps(parent.row, parent.definition, uow.configCache)
    if (steps.length === 0 && parent.row.plan!.open === 0) ending.push(parent)
    if (steps.length === 0 || uow.isFull) continue
    starting.push({ parent, steps })
    reads += steps.flatMap(stepsReadBy).length + (uow.documents.has(parent) ? 0 : 1)
    if (parent.row.lineage) reads += steps.length
    if (reads < RUNS_PER_READ) continue
    await startSteps(uow, starting)
    starting = []
    reads = 0
  }
  if (starting.length > 0) await startSteps(uow, starting)
  if (ending.length === 0) return
  // A step goes on to the next without its activity's lock, which the workflow's end needs.
  const known = new Map(ending.map((parent) => [parent.row.activityId, parent]))
  await uow.lockActivities(known.keys(), known)
  for (const parent of ending) endParent(uow, parent)
}

function endParent(uow: UnitOfWork, parent: OpenRun): void {
  const error = parent.row.plan!.failure
  if (parent.row.status === 'CANCELLING') completeCancellation(uow, parent)
  else if (error?.type === 'SCHEDULE_TO_CLOSE') endRun(uow, parent, 'TIMED_OUT', { reason: error.type, error })
  else endRun(uow, parent, error ? 'FAILED' : 'SUCCEEDED', { error })
}

async function startSteps(uow: UnitOfWork, starting: Starting[]): Promise<void> {
  const { documents } = uow
  await documents.read(starting.map(({ parent }) => parent))
  const outputs = await outputsFor(uow, starting)
  const answers = await answerConditions(uow, starting, outputs)
  const retried = await earlierSteps(uow, starting)
  await loadWallets(
    uow,
    starting.flatMap(({ parent, steps }) => steps.map(({ target }) => ({ run: parent, target }))),
  )
  for (const { parent, steps: ready } of starting) {
    const { row, definition } = parent
    const answered = answers.get(parent)
    const steps = ready.filter((step) => !step.condition || answered?.has(step))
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
      const child = openChild(uow, parent, { stepId: step.id })
      const earlier = retried?.get(parent)?.get(step)
      if (earlier && resumeStep(uow, parent, child, earlier)) continue
      const answer = answered?.get(step) ?? true
      if (answer === true) admitChild(uow, child, judgeTarget(uow, child, step.target, circumstances))
      else passOver(uow, child, step, answer)
    }
    if (uow.isFull) return
  }
}

/** For each parent, the results of the steps that the starting ones read. */
async function outputsFor(uow: UnitOfWork, starting: Starting[]) {
  const outputs = new Map<string, StepResults>()
  const reading = starting.flatMap(({ parent, steps }) =>
    [...new Set(steps.flatMap(stepsReadBy))].map((stepId) => ({ parent: parent.row, stepId })),
  )
  if (reading.length === 0) return outputs
  for (const { parent } of reading) outputs.set(parent.id, {})
  const stored = await select<Pick<ActiveRun, 'parentId' | 'stepId' | 'status' | 'output'>>(uow.tx, (bind) =>
    inBoth(uow.configCache, (table) =>
      forEachOwner(
        table,
        bind,
        {
          id: ['uuid', reading.map(({ parent }) => parent.id)],
          activityId: ['uuid', reading.map(({ parent }) => parent.activityId)],
          stepId: ['text', reading.map(({ stepId }) => stepId)],
        },
        ({
          id,
          activityId,
          stepId,
        }) => `select parent_id as "parentId", step_id as "stepId", status, output from ${table.from} r
          where parent_id = ${id} and activity_id = ${activityId} and step_id = ${stepId} offset 0`,
      ),
    ),
  )
  const keep = ({ parentId, stepId, status, output }: (typeof stored)[number]) => {
    if (stepId !== null && outputs.has(parentId!))
      outputs.set(parentId!, { ...outputs.get(parentId!), [stepId]: { status, output } })
  }
  stored.forEach(keep)
  // What this transaction has ended is not written yet, and so comes last.
  for (const { row } of uow.runs.values()) keep(row)
  return outputs
}
