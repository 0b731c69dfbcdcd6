import { ACTIVITY_ID } from './activity-tools.js'
import { confirmed, found, logText, pageOf, PAGING, sized } from './answers.js'
import * as operations from './generated/operations.js'
import { defineTool, READS } from './tool.js'

const RUN_ID = "The run's id, from list_runs."
const LAST_LINES = 50

export const runTools = [
  defineTool({
    name: 'run_activity',
    title: 'Run an activity now',
    description:
      "Starts one extra run now, and leaves the schedule alone. It does not wait: get_run tells how it ended. With an agent's token the user must confirm it first.",
    annotations: {},
    document: operations.RunNowDocument,
    variables: {
      id: ACTIVITY_ID,
      input: "Any JSON value, in place of the activity's stored input.",
      idempotencyKey: 'A text of your choice. A second call with the same one starts no second run.',
    },
    answer: ({ runNow }) => confirmed(runNow),
  }),
  defineTool({
    name: 'list_runs',
    title: 'List runs',
    description:
      'Lists runs, newest first, of one activity or of all. For what went wrong, give the statuses FAILED, TIMED_OUT and REJECTED.',
    annotations: READS,
    document: operations.RunsDocument,
    variables: PAGING,
    prepare: sized,
    answer: ({ runs }) => pageOf(runs),
  }),
  defineTool({
    name: 'get_run',
    title: 'Read a run and its log',
    description:
      "Gives a run's status, error, input and output, and the end of its log. A workflow's steps are its children, each a run with a log of its own.",
    annotations: READS,
    document: operations.RunDocument,
    variables: {
      id: RUN_ID,
      logAfter: 'Reads the log onward from this offset, in place of its end. 0 is its start.',
      childrenAfter: 'The `after` of the children in the previous answer.',
    },
    prepare: (variables) => ({ ...variables, logLast: variables.logAfter == null ? LAST_LINES : null }),
    answer({ run }, { logAfter }) {
      const { log, children, ...facts } = found(run, 'run')
      return [
        { ...facts, children: children.nodes.length > 0 ? pageOf(children) : null },
        logText(log, logAfter == null),
      ]
    },
  }),
  defineTool({
    name: 'explain_occurrence',
    title: 'Explain why it ran, or did not',
    description:
      'Answers "why did this not run at 09:00?" and "will it run tomorrow?" for one activity and one time, past or future, and says what to do about it.',
    annotations: READS,
    document: operations.ExplainDocument,
    variables: { id: ACTIVITY_ID, at: 'The time in question, as RFC 3339 with an offset.' },
    answer: ({ explain }) => found(explain, 'activity'),
  }),
  defineTool({
    name: 'list_alerts',
    title: 'List what needs attention',
    description:
      'Answers "is anything wrong?": activities that are failing, overdue, without a worker, or were disabled by failures. An alert resolves by itself once its cause has gone.',
    annotations: READS,
    document: operations.AlertsDocument,
    variables: {
      open: 'True by default. False lists the resolved ones.',
      scheduledActivityId: 'Only those of this activity.',
      ...PAGING,
    },
    prepare: sized,
    answer: ({ alerts }) => pageOf(alerts),
  }),
  defineTool({
    name: 'retry_run',
    title: 'Retry a run',
    description:
      "Fires a run that did not succeed again, with the activity's present definition, so mend the cause first. A run has one retry, and asking again returns it. With an agent's token the user must confirm it first.",
    annotations: { idempotentHint: true },
    document: operations.RetryDocument,
    variables: { id: RUN_ID },
    answer: ({ retryRun }) => confirmed(retryRun),
  }),
  defineTool({
    name: 'get_confirmation',
    title: 'See whether the user confirmed',
    description:
      'Tells whether your user has approved or denied what you asked for, and gives the run that an approval started. You cannot answer one yourself.',
    annotations: READS,
    document: operations.ConfirmationDocument,
    variables: { id: "The confirmation's id, from the call that asked for it." },
    answer: ({ confirmation }) => found(confirmation, 'confirmation'),
  }),
]
