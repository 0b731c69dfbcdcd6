import { Args, Ctx, ID, Int, ObjectType, Root } from 'type-graphql'
import type { ActivityView } from '../../db/activity-view.js'
import { repeats } from '../../model/definition.js'
import { LIMITS } from '../../model/limits.js'
import { codesOf } from '../../model/node-path.js'
import { attributesJsonOf, definitionAsInput, describeSchedule } from '../../services/activities/describe.js'
import { nextFiringOf } from '../../services/activities/next-firing.js'
import { readFollowers } from '../../services/activities/followers.js'
import { upcomingOf } from '../../services/activities/preview.js'
import { isInReach } from '../../services/activities/reach.js'
import { listRunsOfActivities, mostRowsOf } from '../../services/runs/list.js'
import { facetsOfTarget } from '../../targets/index.js'
import { type Context, defineLoader, ROW_BYTES } from '../context.js'
import { DisabledReason, MissedRunPolicy, OverlapPolicy, ScheduleKind } from '../enums.js'
import { Nullable, Required } from '../fields.js'
import { loadActivity, loadDefinition, loadRun } from '../loaders.js'
import { PageArgs } from '../paging.js'
import { RunConnection } from '../runs/connection.js'
import { Run } from '../runs/run.js'
import { DateTime, Duration, JSONScalar } from '../scalars.js'
import { nameAt } from './node-names.js'
import { Occurrence, UpcomingArgs } from './occurrence.js'
import { ActivityType } from './target-inputs.js'

const loadRuns = defineLoader(listRunsOfActivities, { bytesOf: (page) => mostRowsOf(page) * ROW_BYTES })
const loadFollowers = defineLoader(readFollowers, { bytesOf: () => LIMITS.listItems * ROW_BYTES })

/** So that many aliases share one text. */
const attributeTexts = new WeakMap<object, string>()

async function loadAttributesJson(context: Context, view: ActivityView) {
  const definition = await loadDefinition(context, view)
  if (!attributeTexts.has(definition)) attributeTexts.set(definition, attributesJsonOf(definition))
  return attributeTexts.get(definition)
}

@ObjectType({ description: 'A standing instruction: when to fire, what to do, and as whom.', simpleResolvers: true })
export class ScheduledActivity {
  @Required(() => ID, 'Never changes, and stays valid after a delete.')
  id(@Root() { activity }: ActivityView) {
    return activity.id
  }

  @Nullable(
    () => String,
    "Its creator's own name for it, unique among that creator's undeleted activities in the node.",
  )
  key(@Root() { activity }: ActivityView) {
    return activity.key
  }

  @Nullable(() => String, 'What people call it.')
  name(@Root() { activity }: ActivityView) {
    return activity.name
  }

  @Required(() => Int, 'Starts at 1 and rises with each change of the definition.')
  revision(@Root() { state }: ActivityView) {
    return state.revision
  }

  @Required(() => ActivityType, 'The kind of its target.')
  activityType(@Root() { activity }: ActivityView) {
    return activity.activityType
  }

  @Nullable(() => String, 'Set on changes and action calls.')
  action(@Root() { activity }: ActivityView) {
    return activity.action
  }

  @Nullable(() => String, 'Set on workflow calls.')
  workflowCode(@Root() { activity }: ActivityView) {
    return activity.workflowCode
  }

  @Required(() => Boolean, 'Whether it is a change that is skipped when nothing new was committed.')
  newCommitsOnly(@Root() { definition }: ActivityView) {
    return facetsOfTarget(definition.target).newCommitsOnly ?? false
  }

  @Required(() => String, 'The whole attribute document as JSON text, with snake_case keys.')
  attributesJson(@Root() view: ActivityView, @Ctx() context: Context) {
    return loadAttributesJson(context, view)
  }

  @Required(
    () => JSONScalar,
    'A valid CreateScheduledActivityInput, for edit forms and export. Saving it back changes nothing.',
  )
  async definition(@Root() view: ActivityView, @Ctx() context: Context) {
    return definitionAsInput({ ...view, definition: await loadDefinition(context, view) })
  }

  @Required(
    () => Boolean,
    "Whether the caller's `applyScheduledActivities` would find it by its key, and could prune it.",
  )
  foundByApply(@Root() { activity, state, definition }: ActivityView, @Ctx() { app, caller }: Context) {
    return activity.key !== null && state.disabledReason !== 'DELETED' && isInReach(app, caller, definition)
  }

  @Nullable(() => String, 'The set that it was applied with. Only an apply of that set prunes it.')
  set(@Root() { activity }: ActivityView) {
    return activity.setName
  }

  @Nullable(() => String, 'The code of the workflow whose own `schedule` it is.')
  scheduleOf(@Root() { activity }: ActivityView) {
    return activity.inlineOf
  }

  @Required(() => String, 'The project, environment or asset that it belongs to.')
  nodePath(@Root() { activity }: ActivityView) {
    return activity.nodePath
  }

  @Required(() => String, 'The code of the project in `nodePath`.')
  projectCode(@Root() { activity }: ActivityView) {
    return codesOf(activity.nodePath).project
  }

  @Required(() => String, "That project's name.")
  projectName(@Root() { activity }: ActivityView, @Ctx() { app }: Context) {
    return nameAt(app.configCache, activity.nodePath, 'project')
  }

  @Nullable(() => String, 'The code of the environment in `nodePath`, if it has one.')
  environmentCode(@Root() { activity }: ActivityView) {
    return codesOf(activity.nodePath).environment
  }

  @Nullable(() => String, "That environment's name.")
  environmentName(@Root() { activity }: ActivityView, @Ctx() { app }: Context) {
    return nameAt(app.configCache, activity.nodePath, 'environment')
  }

  @Nullable(() => String, 'The code of the asset in `nodePath`, if it has one.')
  assetCode(@Root() { activity }: ActivityView) {
    return codesOf(activity.nodePath).asset
  }

  @Nullable(() => String, "That asset's name.")
  assetName(@Root() { activity }: ActivityView, @Ctx() { app }: Context) {
    return nameAt(app.configCache, activity.nodePath, 'asset')
  }

  @Required(() => ScheduleKind, 'The kind of its schedule.')
  scheduleKind(@Root() { activity }: ActivityView) {
    return activity.scheduleKind
  }

  @Nullable(() => String, 'The expression of a CRON schedule.')
  cronSchedule(@Root() { definition }: ActivityView) {
    return definition.schedule.kind === 'CRON' ? definition.schedule.cron : null
  }

  @Nullable(() => String, 'The rule of an RRULE schedule.')
  rrule(@Root() { definition }: ActivityView) {
    return definition.schedule.kind === 'RRULE' ? definition.schedule.rrule : null
  }

  @Nullable(() => Duration, 'The interval of an EVERY schedule.')
  every(@Root() { definition }: ActivityView) {
    return definition.schedule.kind === 'EVERY' ? definition.schedule.every : null
  }

  @Nullable(() => DateTime, 'The instant of a ONCE schedule.')
  runAt(@Root() { definition }: ActivityView) {
    return definition.schedule.kind === 'ONCE' ? definition.schedule.runAt : null
  }

  @Nullable(() => ScheduledActivity, 'The activity that an AFTER schedule names, if the caller sees it.')
  follows(@Root() { definition: { schedule } }: ActivityView, @Ctx() context: Context) {
    return schedule.kind === 'AFTER' ? loadActivity(context, schedule.sourceId) : null
  }

  @Required(() => [ScheduledActivity], 'The first 100 of the activities that follow it and that the caller sees.')
  followers(@Root() { activity, state }: ActivityView, @Ctx() context: Context) {
    return state.isFollowed ? loadFollowers(context, activity.id) : []
  }

  @Required(() => String, 'The IANA zone in which its schedule is read.')
  timeZone(@Root() { definition }: ActivityView) {
    return definition.timeZone
  }

  @Required(() => String, 'The schedule in words.')
  scheduleDescription(@Root() { definition }: ActivityView) {
    return describeSchedule(definition)
  }

  @Required(() => Boolean, 'False for a one-off.')
  repeat(@Root() { definition }: ActivityView) {
    return repeats(definition)
  }

  @Nullable(
    () => DateTime,
    'Null when nothing is due: disabled with no `until`, exhausted, deleted, or waiting for events.',
  )
  nextRunAt(@Root() { state }: ActivityView) {
    return state.nextRunAt
  }

  @Nullable(
    () => DateTime,
    'As `nextRunAt`, but past what a mark or a calendar skips or defers. Null too when a whole year of it is skipped.',
  )
  nextFiringAt(@Root() view: ActivityView, @Ctx() { app }: Context) {
    return nextFiringOf(app, view)
  }

  @Required(() => [Occurrence], 'Its next occurrences, with those that will be skipped or deferred.')
  upcoming(@Root() view: ActivityView, @Args(() => UpcomingArgs) args: UpcomingArgs, @Ctx() { app }: Context) {
    return upcomingOf(app, view, args.count ?? 5)
  }

  @Required(() => Boolean, 'Whether its schedule fires.')
  enabled(@Root() { state }: ActivityView) {
    return state.disabledReason === null
  }

  @Nullable(() => DisabledReason, 'Null while it is enabled.')
  disabledReason(@Root() { state }: ActivityView) {
    return state.disabledReason
  }

  @Nullable(() => String, 'What was noted when it was disabled.')
  disabledNote(@Root() { state }: ActivityView) {
    return state.disabledNote
  }

  @Nullable(() => DateTime, 'When it will be enabled again by itself.')
  disabledUntil(@Root() { state }: ActivityView) {
    return state.disabledUntil
  }

  @Required(() => OverlapPolicy, 'What happens to a firing while an earlier run is active.')
  overlapPolicy(@Root() { definition }: ActivityView) {
    return definition.overlapPolicy
  }

  @Required(() => Boolean, 'Whether nobody chose the `startAt` in `definition`, so that a new schedule gets a new one.')
  startAtIsDefault(@Root() { definition }: ActivityView) {
    return definition.startAtIsDefault === true
  }

  @Required(() => Boolean, 'Whether `overlapPolicy` is ALLOW.')
  allowParallelExecution(@Root() { definition }: ActivityView) {
    return definition.overlapPolicy === 'ALLOW'
  }

  @Required(() => MissedRunPolicy, 'What happens to occurrences that are found too late.')
  missedRunPolicy(@Root() { definition }: ActivityView) {
    return definition.missedRunPolicy
  }

  @Nullable(() => Duration, 'An occurrence that has not succeeded this long after its time is overdue.')
  succeedWithin(@Root() { definition }: ActivityView) {
    return definition.succeedWithin
  }

  @Required(() => [String], "Codes of the endpoints that hear of its alerts, besides its node's.")
  alertTo(@Root() { definition }: ActivityView) {
    return definition.alertTo ?? []
  }

  @Nullable(() => Int, 'The `runCount` at which it is exhausted.')
  maximumRunCount(@Root() { definition }: ActivityView) {
    return definition.maximumRunCount
  }

  @Required(() => Boolean, 'Whether it is deleted once it is exhausted and its last run has succeeded.')
  deleteWhenDone(@Root() { definition }: ActivityView) {
    return definition.deleteWhenDone ?? false
  }

  @Required(() => Int, 'The firings that count toward `maximumRunCount`.')
  runCount(@Root() { state }: ActivityView) {
    return state.runCount
  }

  @Nullable(() => Run, 'Its latest record, whatever became of that firing.')
  lastRun(@Root() { state }: ActivityView, @Ctx() context: Context) {
    return state.lastRunId && loadRun(context, state.lastRunId)
  }

  @Required(() => RunConnection, 'Its top-level runs, newest first.')
  runs(@Root() { activity }: ActivityView, @Args(() => PageArgs) args: PageArgs, @Ctx() context: Context) {
    return loadRuns(context, { ...args, ownerId: activity.id, activityId: activity.id })
  }

  @Required(() => String, 'The user that created it.')
  createdBy(@Root() { activity }: ActivityView) {
    return activity.createdBy
  }

  @Nullable(() => String, 'Null: firings execute as `createdBy`.')
  runAs(@Root() { definition }: ActivityView) {
    return definition.runAs
  }

  @Nullable(() => String, 'The group whose members see and manage it.')
  ownedBy(@Root() { activity }: ActivityView) {
    return activity.ownedBy
  }

  @Nullable(() => String, 'The conversation of the token that created it.')
  conversationId(@Root() { definition }: ActivityView) {
    return definition.conversationId
  }

  @Required(() => DateTime, 'When it was created.')
  createdAt(@Root() { activity }: ActivityView) {
    return activity.createdAt
  }

  @Required(() => DateTime, 'When it was last changed by a caller.')
  updatedAt(@Root() { activity }: ActivityView) {
    return activity.updatedAt
  }

  @Nullable(() => DateTime, 'When it was deleted.')
  deletedAt(@Root() { activity }: ActivityView) {
    return activity.deletedAt
  }
}
