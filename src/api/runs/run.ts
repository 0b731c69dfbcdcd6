import { Args, ArgsType, Ctx, Float, ID, Int, ObjectType, Root } from 'type-graphql'
import { inputOf, stepOf, takesPayload } from '../../engine/index.js'
import { ownerOf } from '../../model/definition.js'
import { readAtLeast } from '../../model/execution.js'
import { originalRunIdOf } from '../../model/lineage.js'
import { type Outline, readOutlines, revisionKey } from '../../services/activities/outlines.js'
import { readActivitiesOfRuns } from '../../services/activities/read.js'
import { readAttempts } from '../../services/runs/attempts.js'
import { listChildren, mostRowsOf } from '../../services/runs/list.js'
import { mostBytesOfLog, readLogs } from '../../services/runs/log.js'
import { readNoWorkerMessages } from '../../services/runs/no-worker.js'
import { readRetries } from '../../services/runs/read.js'
import type { RunSummary } from '../../services/runs/summary.js'
import { facetsOfTarget, kindOf } from '../../targets/index.js'
import { ScheduledActivity } from '../activities/activity.js'
import { type Context, defineLoader, ROW_BYTES } from '../context.js'
import { RunCause, RunReason, RunStatus } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { loadDefinition, loadRun, loadTriggerEvent } from '../loaders.js'
import { TriggerEvent } from '../messages/trigger-event.js'
import { PageArgs } from '../paging.js'
import { DateTime, JSONScalar } from '../scalars.js'
import { RunConnection } from './connection.js'
import { loadGiven, loadOutput, loadPayload, loadProgress } from './documents.js'

const loadActivityOf = defineLoader(readActivitiesOfRuns, { idOf: (run) => run.activityId })
const loadRetry = defineLoader(readRetries)
const loadOutline = defineLoader(readOutlines, { idOf: revisionKey })
const loadAttempts = defineLoader(readAttempts, { bytesOf: (run) => run.attempt * ROW_BYTES })
const loadLog = defineLoader(readLogs, { bytesOf: mostBytesOfLog })
const loadChildren = defineLoader(listChildren, { bytesOf: (page) => mostRowsOf(page) * ROW_BYTES })

/** What the run carries out, whatever was edited later. */
const outlineOf = (context: Context, run: RunSummary) => loadOutline(context, run) as Promise<Outline>

const loadNoWorkerMessage = defineLoader(readNoWorkerMessages)

@ObjectType({ description: 'Why an attempt or a run failed.', simpleResolvers: true })
export class RunError {
  @Required(() => String, "The error's name, which `nonRetryableErrorTypes` can list.")
  type!: string

  @Required(() => String, 'What went wrong, for people.')
  message!: string
}

@ObjectType({ description: 'One try at carrying out a run.', simpleResolvers: true })
export class Attempt {
  @Required(() => Int, 'Starts at 1.')
  number!: number

  @Required(() => DateTime, 'When it began.')
  startedAt!: number

  @Nullable(() => DateTime, 'Null while it is under way.')
  finishedAt!: number | null

  @Nullable(() => RunError, 'Set when it failed.')
  error!: RunError | null
}

@ObjectType({ description: 'Something that a run wrote to its log.', simpleResolvers: true })
export class LogLine {
  @Required(() => DateTime, 'When it was written.')
  at!: number

  @Required(() => String, 'What was written.')
  text!: string

  @Required(() => Float, 'The bytes that the run had logged with this line, counting one for each line end.')
  offset!: number
}

@ArgsType()
class LogArgs {
  @Nullable(() => Float, "A line's `offset`: only the lines behind that one.")
  after?: number | null

  @Nullable(() => Int, 'Only this many lines, from the end. Absent: all.')
  last?: number | null
}

@ObjectType({
  description: 'One firing, whatever became of it. Workflow steps, fanned-out inputs and notices are child runs.',
  simpleResolvers: true,
})
export class Run {
  @Required(() => ID, 'The same on every attempt, so a receiver can use it to drop repeats.')
  id!: string

  @Required(() => ScheduledActivity, 'Its activity, as that is now.')
  activity(@Root() run: RunSummary, @Ctx() context: Context) {
    return loadActivityOf(context, run)
  }

  @Required(() => Int, 'The revision of the activity that this run carries out.')
  activityRevision(@Root() run: RunSummary) {
    return run.revision
  }

  @Required(() => RunCause, 'What fired it.')
  cause!: RunCause

  @Required(() => RunStatus, 'Where it stands.')
  status!: RunStatus

  @Nullable(() => RunReason, 'Why it waits, or was skipped, rejected or ended early.')
  reason!: RunReason | null

  @Nullable(() => String, 'The reason in words, or that nobody offers the action that it waits for.')
  message(@Root() { id, status, message, readyAt }: RunSummary, @Ctx() context: Context) {
    return message ?? (status === 'QUEUED' && readyAt !== null ? loadNoWorkerMessage(context, id) : null)
  }

  @Required(() => DateTime, 'The nominal time: the same on every attempt, and without jitter or deferral.')
  scheduledAt!: number

  @Required(() => Int, 'Above 1 on the one record that stands for a stretch of missed or deferred occurrences.')
  occurrenceCount!: number

  @Required(() => DateTime, 'When it went through admission.')
  firedAt!: number

  @Nullable(() => DateTime, 'When its first attempt began.')
  startedAt!: number | null

  @Nullable(() => DateTime, 'Null while it is active.')
  finishedAt!: number | null

  @Required(() => Int, 'The number of its current or last attempt. 0 before the first.')
  attempt!: number

  @Required(() => [Attempt], 'Its attempts, oldest first.')
  attempts(@Root() run: RunSummary, @Ctx() context: Context) {
    return loadAttempts(context, run)
  }

  @Nullable(() => DateTime, 'Set while it is RETRYING.')
  nextAttemptAt(@Root() run: RunSummary) {
    return run.status === 'RETRYING' ? run.readyAt : null
  }

  @Nullable(
    () => DateTime,
    'Set while a step sleeps, or waits for an event or an approval: when that is over at the latest.',
  )
  async waitsUntil(@Root() run: RunSummary, @Ctx() context: Context) {
    if (run.status !== 'RUNNING' || run.stepId === null) return null
    const { configCache, db } = context.app
    const { definition } = await outlineOf(context, run)
    // Another server may have published its version a moment ago.
    if (!configCache.workflows.get(facetsOfTarget(definition.target).workflowCode!)?.[run.workflowVersion! - 1])
      await configCache.refresh(db)
    const { target } = stepOf(run, definition, configCache)
    const { wait } = kindOf(target)
    return wait && run.attemptStartedAt! + wait.duration(target)
  }

  @Required(() => String, 'The user whose rights and quotas it uses.')
  async runAs(@Root() run: RunSummary, @Ctx() context: Context) {
    return ownerOf((await outlineOf(context, run)).definition)
  }

  @Nullable(() => JSONScalar, 'What its target was given.')
  async input(@Root() run: RunSummary, @Ctx() context: Context) {
    const [given, outline] = await Promise.all([loadGiven(context, run.id), outlineOf(context, run)])
    const source = { given, parentId: run.parentId, triggerEventId: run.triggerEventId }
    const needsStored = given?.input === undefined && run.parentId === null
    const definition = needsStored ? await loadDefinition(context, outline) : outline.definition
    return inputOf(source, definition, takesPayload(source, definition) ? await loadPayload(context, run.id) : null)
  }

  @Nullable(() => JSONScalar, 'What its target returned.')
  output(@Root() run: RunSummary, @Ctx() context: Context) {
    return loadOutput(context, run.id)
  }

  @Nullable(() => JSONScalar, 'What it last reported.')
  progress(@Root() run: RunSummary, @Ctx() context: Context) {
    return loadProgress(context, run.id)
  }

  @Nullable(() => RunError, 'Why it, or its latest attempt, failed.')
  error!: RunError | null

  @Required(() => [LogLine], 'The last 1 MiB of its log, oldest first.')
  log(@Root() run: RunSummary, @Args(() => LogArgs) { after, last }: LogArgs, @Ctx() context: Context) {
    return loadLog(context, { run, after, last: readAtLeast(last, 1, ['last']) })
  }

  @Nullable(() => String, 'The commit that a change resolved.')
  commitSha!: string | null

  @Nullable(() => String, 'The workflow that it carries out, whatever its activity calls now.')
  async workflowCode(@Root() run: RunSummary, @Ctx() context: Context) {
    const { target } = (await outlineOf(context, run)).definition
    return facetsOfTarget(target).workflowCode
  }

  @Nullable(() => Int, 'The version of the workflow that it carries out.')
  workflowVersion!: number | null

  @Nullable(() => TriggerEvent, 'The event that fired it.')
  triggerEvent(@Root() run: RunSummary, @Ctx() context: Context) {
    return run.triggerEventId && loadTriggerEvent(context, run.triggerEventId)
  }

  @Nullable(() => String, 'The id of its OpenTelemetry trace, with `tracingEnabled`.')
  traceId(@Root() run: RunSummary) {
    return run.traceparent?.split('-')[1]
  }

  @Required(() => ID, 'The same for a run and all its retries: the id of the first.')
  originalRunId(@Root() run: RunSummary) {
    return originalRunIdOf(run)
  }

  @Nullable(() => Run, 'The run that it retries.')
  retryOf(@Root() run: RunSummary, @Ctx() context: Context) {
    return run.retryOf && loadRun(context, run.retryOf)
  }

  @Nullable(() => Run, 'Its retry. A run has one at most.')
  retriedBy(@Root() run: RunSummary, @Ctx() context: Context) {
    return run.finishedAt === null ? null : loadRetry(context, run.id)
  }

  @Nullable(() => Run, 'Null on a top-level run.')
  parent(@Root() run: RunSummary, @Ctx() context: Context) {
    return run.parentId && loadRun(context, run.parentId)
  }

  @Nullable(() => String, 'The workflow step that it carries out.')
  stepId!: string | null

  @Nullable(() => Int, "Its place among its parent's children.")
  seq!: number | null

  @Required(() => RunConnection, 'Its steps or fanned-out inputs, and its notices, by `seq`.')
  children(@Root() run: RunSummary, @Args(() => PageArgs) args: PageArgs, @Ctx() context: Context) {
    return loadChildren(context, { ...args, ownerId: run.id, activityId: run.activityId })
  }
}
