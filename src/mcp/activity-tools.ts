import { accepted } from '../client/errors.js'
import { confirmed, found, pageOf, PAGING, sized, slice } from './answers.js'
import * as operations from './generated/operations.js'
import { defineTool, READS } from './tool.js'

export const ACTIVITY_ID = "The activity's id, from list_activities or create_activity."

const VALUES =
  'Instants are RFC 3339 with an offset, like 2030-01-31T09:00:00+01:00. Durations are like 30s, 5m, 2h or 7d.'

export const activityTools = [
  defineTool({
    name: 'list_catalog',
    title: 'List what can be scheduled',
    description:
      "Gives the server's time, and what this token may name in an activity: actions with their input schemas, workflows, endpoints, calendars and nodes. Call it before create_activity, unless the target is a notification or a URL.",
    annotations: READS,
    document: operations.CatalogDocument,
    variables: {},
    own: {
      search: {
        type: 'string',
        description: 'Only entries with this text in their kind, code, path, name or description.',
      },
      after: { type: 'string', description: PAGING.after },
    },
    answer({ now, actions, workflows, endpoints, calendars, projectNodes }, { search, after }) {
      const kinds = {
        action: actions,
        workflow: workflows,
        endpoint: endpoints,
        calendar: calendars,
        node: projectNodes,
      }
      const wanted = String(search ?? '').toLowerCase()
      const entries = Object.entries(kinds)
        .flatMap(([kind, list]) => list.map((entry) => ({ kind, ...entry })))
        .filter((entry) =>
          Object.values(entry).some((text) => typeof text === 'string' && text.toLowerCase().includes(wanted)),
        )
      return { now, ...slice(entries, after) }
    },
  }),
  defineTool({
    name: 'preview_schedule',
    title: 'Preview a schedule',
    description: `Says in words what a schedule means, and lists its next times. It saves nothing. Use it to check a cron or an RRULE with your user first. Give the user's own timeZone. ${VALUES}`,
    annotations: READS,
    document: operations.PreviewDocument,
    variables: {},
    prepare: ({ input }) => ({ input: { ...input, count: sized({ first: input.count ?? 5 }).first } }),
    answer: ({ now, previewSchedule }) => ({ now, ...accepted(previewSchedule) }),
  }),
  defineTool({
    name: 'create_activity',
    title: 'Schedule something',
    description: `Schedules a reminder, a webhook, an action or a workflow, once or repeatedly. Only schedule and target are needed, such as {"schedule": {"cron": "0 9 * * MON"}, "timeZone": "Europe/Paris", "target": {"notify": {"title": "Send the report"}}}. Give it a name, and a key so that a repeated call cannot make a second one. ${VALUES}`,
    annotations: { destructiveHint: false },
    document: operations.CreateDocument,
    variables: {},
    answer: ({ createScheduledActivity }) => accepted(createScheduledActivity),
  }),
  defineTool({
    name: 'update_activity',
    title: 'Change an activity',
    description:
      'Changes the fields that you give, and keeps the others. Null resets a field. A schedule or a target replaces the stored one whole, so read it with get_activity first, and pass its revision as expectedRevision.',
    annotations: { idempotentHint: true },
    document: operations.UpdateDocument,
    variables: { id: ACTIVITY_ID },
    takesNull: true,
    answer: ({ updateScheduledActivity }) => accepted(updateScheduledActivity),
  }),
  defineTool({
    name: 'set_enabled',
    title: 'Pause or resume an activity',
    description:
      'Pauses an activity, or resumes it. Runs that have begun go on, and what falls into a pause is not caught up.',
    annotations: { destructiveHint: false, idempotentHint: true, openWorldHint: false },
    document: operations.SetEnabledDocument,
    variables: {
      id: ACTIVITY_ID,
      enabled: 'False pauses it, and true resumes it.',
      until: 'The instant at which a pause ends by itself.',
      note: 'Why it is paused, for people.',
    },
    answer: ({ setEnabled }) => accepted(setEnabled),
  }),
  defineTool({
    name: 'delete_activity',
    title: 'Delete an activity',
    description:
      "Deletes an activity for good. Its past runs stay. With an agent's token the user must confirm it first. To stop it for a while, use set_enabled.",
    annotations: { idempotentHint: true, openWorldHint: false },
    document: operations.DeleteDocument,
    variables: { id: ACTIVITY_ID },
    answer: ({ deleteScheduledActivity }) => confirmed(deleteScheduledActivity),
  }),
  defineTool({
    name: 'list_activities',
    title: 'List activities',
    description:
      'Finds activities, each with its id, its schedule in words, its next time and how its last run ended. Use search to find one by name.',
    annotations: READS,
    document: operations.ActivitiesDocument,
    variables: PAGING,
    prepare: sized,
    answer: ({ scheduledActivities }) => pageOf(scheduledActivities),
  }),
  defineTool({
    name: 'get_activity',
    title: 'Read an activity',
    description:
      "Gives an activity's whole definition, its revision, its open alerts, its next times and its last run.",
    annotations: READS,
    document: operations.ActivityDocument,
    variables: { id: ACTIVITY_ID },
    answer: ({ scheduledActivity }) => found(scheduledActivity, 'activity'),
  }),
]
