import { CircleStop, Play, RotateCw, SearchX } from 'lucide-react'
import { toast } from 'sonner'
import { Link } from 'wouter'
import { navigate } from 'wouter/use-browser-location'
import { AWAITS_APPROVAL, runNow } from '../activities/actions.js'
import { ActivityLink, nameOf } from '../activities/naming.js'
import { useRights } from '../activities/rights.js'
import { mutate } from '../data/client.js'
import { CHANGES_OF_STATUS, useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import { CancelRunDocument, RetryRunDocument, type RunDetailFragment, RunDocument } from '../generated/operations.js'
import { Question } from '../inbox/approval-buttons.js'
import { ActionButton } from '../ui/action.js'
import { Json } from '../ui/code.js'
import { Badge, Card, Empty, Facts, Loaded, Page } from '../ui/page.js'
import { Table } from '../ui/table.js'
import { Elapsed, Instant, instantText, Relative } from '../ui/time.js'
import { shortId } from '../ui/words.js'
import { Children, titleOfChild, workflowOf } from './children.js'
import { Log } from './log.js'
import { CAUSES, latenessOf } from './run-list.js'
import { ACTIVE, isRetryable } from './status.js'
import { remarkOnStep, StepStatus, toneOfStep } from './step-status.js'
import { errorText, reasonText } from './trouble.js'

type Props = { run: RunDetailFragment }

export default function RunPage({ id }: { id: string }) {
  const live = useLive(
    RunDocument,
    { id },
    { watch: { runs: { runId: id, includeChildren: true, types: [...CHANGES_OF_STATUS, 'PROGRESS'] } } },
  )
  if (live.data?.run) return <Run run={live.data.run} />
  return (
    <Page title="Run" above={<Link href="/runs">Runs</Link>}>
      <Loaded live={live}>
        {() => <Empty Icon={SearchX} title="There is no such run. It may be older than the history that is kept." />}
      </Loaded>
    </Page>
  )
}

const askToCancel = (id: string) =>
  ask({
    title: 'Stop this run?',
    about: 'Its attempt is told to stop, and its steps are cancelled with it.',
    button: 'Stop the run',
    danger: true,
    save: async () => void (await mutate(CancelRunDocument, { id })),
  })

/** A run has one retry, so pressing again after a lost answer leads to the same one. */
async function retry(id: string): Promise<void> {
  const { run } = await mutate(RetryRunDocument, { id })
  if (run) navigate(`/runs/${run.id}`)
  else toast.info(AWAITS_APPROVAL)
}

function Actions({ run }: Props) {
  const may = useRights(run.activity)
  // The runs of a deleted activity can still be stopped.
  const mayCancel = useRights({ ...run.activity, disabledReason: null })('cancelRun')
  if (ACTIVE.includes(run.status)) {
    return (
      mayCancel && (
        <button className="button" disabled={run.status === 'CANCELLING'} onClick={() => askToCancel(run.id)}>
          <CircleStop /> Cancel run
        </button>
      )
    )
  }
  if (run.parent || !may('runNow')) return null
  return (
    <>
      <ActionButton act={() => runNow(run.activity)}>
        <Play /> Run the activity now
      </ActionButton>
      {isRetryable(run.status) && !run.retriedBy && may('retryRun') && (
        <ActionButton className="button primary" act={() => retry(run.id)}>
          <RotateCw /> Retry
        </ActionButton>
      )}
    </>
  )
}

function Run({ run }: Props) {
  const { activity, parent, status } = run
  const hasChildren = run.firstChildren.nodes.length > 0
  // A run with steps does no work of its own.
  const hasSteps = workflowOf(run) !== null
  const trouble = remarkOnStep(run)
  const documents = { Progress: run.progress, Input: run.input, Output: run.output, 'Trigger event': run.triggerEvent }
  const above = (
    <>
      <Link href="/runs">Runs</Link> / <Link href={`/activities/${activity.id}`}>{nameOf(activity)}</Link>
      {parent && (
        <>
          {' '}
          / <Link href={`/runs/${parent.id}`}>Run {shortId(parent.id)}</Link>
        </>
      )}
    </>
  )
  return (
    <Page
      title={parent ? titleOfChild(run) : `Run of ${instantText(run.scheduledAt)}`}
      above={above}
      badge={<StepStatus run={run} />}
      actions={<Actions run={run} />}
    >
      {trouble && <p className={`notice ${toneOfStep(run)}`}>{trouble}</p>}
      {run.retriedBy && (
        <p className="notice quiet alert">
          <span>
            This run has been retried. <Link href={`/runs/${run.retriedBy.id}`}>View the retry</Link>
          </span>
        </p>
      )}
      {run.approval && <Question approval={run.approval} />}
      <div className="with-side">
        <div className="column">
          {hasChildren && <Children run={run} />}
          {!hasSteps && <Log id={run.id} active={ACTIVE.includes(status)} />}
          {!hasSteps && run.attempts.length > 0 && <Attempts run={run} />}
          {Object.entries(documents).map(
            ([title, value]) =>
              value != null && (
                <Card key={title} title={title}>
                  <Json value={value} what={`the ${title.toLowerCase()}`} />
                </Card>
              ),
          )}
        </div>
        <Card title="Details">
          <Facts
            of={{
              Activity: <ActivityLink activity={activity} />,
              Revision: run.activityRevision,
              Cause: CAUSES[run.cause],
              'Retry of': run.retryOf && <Link href={`/runs/${run.retryOf.id}`}>Run {shortId(run.retryOf.id)}</Link>,
              Reason: run.reason && reasonText(run.reason),
              Occurrences: run.occurrenceCount > 1 && run.occurrenceCount,
              'Scheduled for': <Instant at={run.scheduledAt} />,
              Started: run.startedAt && <Instant at={run.startedAt} />,
              'Late by': !parent && latenessOf(run),
              Finished: run.finishedAt && <Instant at={run.finishedAt} />,
              Took: run.startedAt && <Elapsed from={run.startedAt} to={run.finishedAt} />,
              'Next attempt': run.nextAttemptAt && <Relative at={run.nextAttemptAt} />,
              'Runs as': run.runAs,
              'Workflow version': run.workflowVersion,
              Commit: run.commitSha && <code>{run.commitSha}</code>,
              Trace: run.traceId && <code>{run.traceId}</code>,
              Id: <code>{run.id}</code>,
            }}
          />
        </Card>
      </div>
    </Page>
  )
}

const Attempts = ({ run }: Props) => (
  <Card title="Attempts">
    <Table
      label="Attempts"
      rows={run.attempts}
      keyOf={({ number }) => number}
      empty={null}
      columns={[
        { title: 'No.', cell: ({ number }) => number },
        {
          title: 'Outcome',
          kind: 'main',
          cell: ({ error }) =>
            error ? (
              <div className="attempt-error">
                <Badge tone="bad">{error.type}</Badge> {errorText(error)}
              </div>
            ) : (
              <StepStatus run={run} />
            ),
        },
        { title: 'Started', kind: 'extra', cell: ({ startedAt }) => <Instant at={startedAt} /> },
        { title: 'Took', cell: ({ startedAt, finishedAt }) => <Elapsed from={startedAt} to={finishedAt} /> },
      ]}
    />
  </Card>
)
