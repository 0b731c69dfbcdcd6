import { Suspense } from 'react'
import { Link } from 'wouter'
import { lazily } from '../data/lazily.js'
import { CHANGES_OF_STATUS, useLive } from '../data/live.js'
import {
  ChildrenDocument,
  type ChildRunFragment,
  type RunDetailFragment,
  StepsDocument,
} from '../generated/operations.js'
import { Question } from '../inbox/approval-buttons.js'
import { useAddress } from '../ui/address.js'
import { Card, Loaded } from '../ui/page.js'
import { Lines, Pager, Table } from '../ui/table.js'
import { Elapsed } from '../ui/time.js'
import { remarkOnStep, StepStatus } from './step-status.js'

const StepGraph = lazily(() => import('./step-graph.js'))

export const titleOfChild = ({ cause, stepId, seq }: Pick<ChildRunFragment, 'cause' | 'stepId' | 'seq'>) =>
  cause === 'NOTICE' ? 'Notice to an endpoint' : stepId === null ? `Input ${seq}` : `Step ${stepId}`

/** The code of the workflow whose steps are this run's children. */
export const workflowOf = ({ firstChildren, workflowCode }: RunDetailFragment) =>
  firstChildren.nodes.some(({ cause, stepId }) => cause !== 'NOTICE' && stepId) ? workflowCode : null

/** A workflow's steps, or the inputs that a run fanned out. */
export function Children({ run }: { run: RunDetailFragment }) {
  const watch = { runs: { runId: run.id, includeChildren: true, types: CHANGES_OF_STATUS } }
  const live = useLive(ChildrenDocument, { id: run.id, after: useAddress().get('after') }, { watch, keep: true })
  const code = workflowOf(run)
  const steps = useLive(
    StepsDocument,
    { code: code!, version: run.workflowVersion },
    { enabled: code !== null, still: true },
  ).data?.workflow?.steps

  return (
    <Card title={code ? 'Steps' : 'Child runs'}>
      <Loaded live={live}>
        {({ run: found }) =>
          found && (
            <>
              {found.children.nodes.map(({ id, approval }) => approval && <Question key={id} approval={approval} />)}
              {steps && (
                <Suspense fallback={<div className="graph" />}>
                  <StepGraph steps={steps} runs={found.children.nodes} />
                </Suspense>
              )}
              <Table
                label="Child runs"
                rows={found.children.nodes}
                keyOf={({ id }) => id}
                empty={null}
                columns={[
                  { title: 'Status', cell: (child) => <StepStatus run={child} /> },
                  {
                    title: 'Run',
                    kind: 'main',
                    cell: (child) => (
                      <Lines below={remarkOnStep(child, steps?.find(({ id }) => id === child.stepId)?.type)}>
                        <Link className="name" href={`/runs/${child.id}`}>
                          {titleOfChild(child)}
                        </Link>
                      </Lines>
                    ),
                  },
                  { title: 'Attempts', kind: 'extra', cell: ({ attempt }) => attempt },
                  { title: 'Took', cell: ({ startedAt, finishedAt }) => <Elapsed from={startedAt} to={finishedAt} /> },
                ]}
              />
              <Pager pageInfo={found.children.pageInfo} />
            </>
          )
        }
      </Loaded>
    </Card>
  )
}
