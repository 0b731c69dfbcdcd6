// What an activity and a workflow's step have in common.
import type { Field } from '../../forms/fields.js'
import type { ActivityType, OffersQuery } from '../../generated/operations.js'

const TEMPLATES = 'Strings may hold templates, such as {{ run.scheduledAt }}.'
export const HIDDEN_VALUES = 'Stored values are shown as null, and null keeps them.'

export function targetFields({ actions, workflows, endpoints }: OffersQuery): Record<ActivityType, Field[]> {
  const codes = (list: { code: string }[]) => list.map(({ code }) => code)
  const usable = codes(actions.filter(({ deprecated, requires }) => !deprecated && requires.length === 0))
  const action = {
    label: 'Action',
    required: true,
    suggestions: usable,
    hint: usable[0] ? undefined : 'None is on offer yet. Actions come from punctual.config.js or from a worker.',
  }
  const input = { label: 'Input', kind: 'json', placeholder: '{ }', hint: TEMPLATES } as const
  const literal = { label: 'The input is data, with no templates', kind: 'check' } as const
  return {
    OUTBOUND: [
      {
        name: 'target.outbound.url',
        label: 'URL',
        required: ({ target }) => !target?.outbound.endpoint.trim(),
        placeholder: 'https://example.com/hooks/daily',
      },
      {
        name: 'target.outbound.method',
        label: 'Method',
        half: true,
        placeholder: 'POST',
        suggestions: ['POST', 'GET', 'PUT', 'PATCH', 'DELETE'],
      },
      {
        name: 'target.outbound.endpoint',
        label: 'Saved endpoint',
        half: true,
        placeholder: 'In place of a URL',
        suggestions: codes(endpoints),
      },
      {
        name: 'target.outbound.body',
        label: 'Body',
        kind: 'json',
        placeholder: 'The run’s details by default',
        hint: TEMPLATES,
      },
      {
        name: 'target.outbound.headers',
        label: 'Headers',
        kind: 'json',
        half: true,
        placeholder: '{ "authorization": "…" }',
        hint: HIDDEN_VALUES,
      },
      { name: 'target.outbound.event', label: 'Event name', half: true, placeholder: 'activity.fired' },
    ],
    ACTION_CALL: [
      { name: 'target.actionCall.action', ...action },
      { name: 'target.actionCall.input', ...input },
      { name: 'target.actionCall.literal', ...literal },
    ],
    WORKFLOW: [
      { name: 'target.workflow.code', label: 'Workflow', required: true, half: true, suggestions: codes(workflows) },
      { name: 'target.workflow.version', label: 'Version', kind: 'count', half: true, placeholder: 'The latest' },
      { name: 'target.workflow.input', ...input },
      { name: 'target.workflow.literal', ...literal },
      {
        name: 'target.workflow.inputsFrom',
        label: 'Inputs from',
        suggestions: usable,
        hint: 'An action that returns a list of inputs. The workflow runs once for each.',
      },
    ],
    CHANGE: [
      { name: 'target.change.action', ...action },
      { name: 'target.change.gitRemote', label: 'Git remote', required: true, half: true, placeholder: 'origin' },
      { name: 'target.change.gitRev', label: 'Branch, tag or commit', required: true, half: true, placeholder: 'main' },
      { name: 'target.change.newCommitsOnly', label: 'Only when there are new commits', kind: 'check' },
      {
        name: 'target.change.commitFilter',
        label: 'Paths that count',
        kind: 'lines',
        half: true,
        placeholder: 'src/**',
        hint: 'One glob to a line',
      },
      { name: 'target.change.overrides', label: 'Overrides', kind: 'json', half: true, placeholder: '{ }' },
    ],
    NOTIFY: [
      { name: 'target.notify.title', label: 'Title', required: true },
      { name: 'target.notify.message', label: 'Message', kind: 'prose', hint: TEMPLATES },
      { name: 'target.notify.url', label: 'Link', placeholder: 'https://' },
    ],
  }
}

export const EXECUTION_FIELDS: Field[] = [
  {
    name: 'execution.retryPolicy.maximumAttempts',
    label: 'Maximum attempts',
    kind: 'count',
    half: true,
    hint: '5 by default, 1 for a command or a change. 0 is unlimited.',
  },
  {
    name: 'execution.retryPolicy.initialInterval',
    label: 'First wait',
    kind: 'duration',
    half: true,
    placeholder: '1s',
  },
  {
    name: 'execution.retryPolicy.maximumInterval',
    label: 'Longest wait',
    kind: 'duration',
    half: true,
    placeholder: '100s',
  },
  {
    name: 'execution.retryPolicy.backoffCoefficient',
    label: 'Each wait grows by',
    kind: 'number',
    half: true,
    placeholder: '2',
  },
  { name: 'execution.retryPolicy.nonRetryableErrorTypes', label: 'Errors never retried', kind: 'list', half: true },
  { name: 'execution.startToCloseTimeout', label: 'Timeout of an attempt', kind: 'duration', half: true },
  { name: 'execution.scheduleToCloseTimeout', label: 'Timeout of the whole run', kind: 'duration', half: true },
  { name: 'execution.scheduleToStartTimeout', label: 'Timeout in the queue', kind: 'duration', half: true },
  {
    name: 'execution.localRetryThreshold',
    label: 'Longest wait in memory',
    kind: 'duration',
    half: true,
    placeholder: '1m',
  },
  {
    name: 'execution.cancellationType',
    label: 'Cancelling',
    choices: {
      '': 'The default',
      WAIT_CANCELLATION_COMPLETED: 'Signal the attempt, and wait for it',
      TRY_CANCEL: 'Signal the attempt, and do not wait',
      ABANDON: 'Abandon the attempt',
    },
  },
  { name: 'execution.headers', label: 'Headers for the action', kind: 'json', hint: HIDDEN_VALUES },
]
