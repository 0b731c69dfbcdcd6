// A retry of a workflow takes up where the runs before it stopped: it keeps what succeeded, and repeats the rest.
import { selectList } from '../../db/entities/column.js'
import { type Run, RunHistory } from '../../db/entities/run.js'
import { forEachOwner, inBoth } from '../../db/run-tables.js'
import { select } from '../../db/select.js'
import { keptParentsOf } from '../../model/lineage.js'
import type { Step } from '../../model/target.js'
import { endRun } from '../runs/end-run.js'
import { announceRun } from '../runs/notify-rules.js'
import { inherit } from '../runs/retry-of.js'
import type { OpenRun } from '../unit-of-work/open-run.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'

const CHILD = [
  'id',
  'parentId',
  'seq',
  'cause',
  'status',
  'lineage',
  'workflowVersion',
  'commitSha',
  'childCount',
] as const
const COLUMNS = selectList(RunHistory, ...CHILD)

type Child = Pick<Run, (typeof CHILD)[number]>
type EarlierStep = Child & Pick<Run, 'output'>

/** For each parent that is a retry, the latest earlier run of each of the steps. */
export async function earlierSteps(uow: UnitOfWork, starting: { parent: OpenRun; steps: Step[] }[]) {
  const wanted = starting.flatMap(({ parent, steps }) =>
    parent.row.lineage?.parents ? steps.map((step) => ({ parent, step })) : [],
  )
  if (wanted.length === 0) return undefined
  const owners = {
    parents: ['text', wanted.map(({ parent }) => `{${parent.row.lineage!.parents!.join()}}`)],
    activityId: ['uuid', wanted.map(({ parent }) => parent.row.activityId)],
    stepId: ['text', wanted.map(({ step }) => step.id)],
  } as const
  const rows = await select<EarlierStep & { place: number }>(uow.tx, (bind) =>
    inBoth(uow.configCache, (table) =>
      forEachOwner(
        table,
        bind,
        owners,
        // Sorted apart, since the planner would walk the whole history by id.
        ({ parents, activityId, stepId }) => `select * from (
            select ${COLUMNS}, output from ${table.from} r
            where parent_id = any(${parents}::uuid[]) and activity_id = ${activityId} and step_id = ${stepId} offset 0
          ) tries order by id desc limit 1`,
      ),
    ),
  )
  const found = new Map<OpenRun, Map<Step, EarlierStep>>(wanted.map(({ parent }) => [parent, new Map()]))
  for (const row of rows.sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const { parent, step } = wanted[row.place]!
    found.get(parent)!.set(step, row)
    uow.documents.count(row.output)
  }
  return found
}

/** Makes the step's run a retry of its earlier one. Returns whether that one's success holds, which ends this one too. */
export function resumeStep(uow: UnitOfWork, parent: OpenRun, child: OpenRun, earlier: EarlierStep): boolean {
  const isSameTarget = keptParentsOf(parent.row).includes(earlier.parentId!)
  inherit(child.row, { earlier, isSameTarget, hasChildren: false })
  if (!isSameTarget || earlier.status !== 'SUCCEEDED') return false
  announceRun(uow, child, 'FIRED', uow.now)
  endRun(uow, child, 'SUCCEEDED', {
    output: earlier.output,
    message: 'It had succeeded before the retry, and did not run again.',
  })
  return true
}

/** The children that a fan-out's retry repeats, with their inputs. */
export function failedChildren({ tx, configCache }: UnitOfWork, { row }: OpenRun) {
  const failed = inBoth(
    configCache,
    ({ from }) => `select ${COLUMNS}, given from ${from} r
      where parent_id = $1 and activity_id = $2 and cause <> 'NOTICE' and status <> 'SUCCEEDED'`,
  )
  return tx.query<Child & Pick<Run, 'given'>>(`${failed} order by seq`, [keptParentsOf(row)[0], row.activityId])
}
