import { EXECUTION_FIELDS, targetFields } from '../activities/dialog/target-fields.js'
import { TARGET_TITLES } from '../activities/naming.js'
import { type Field, inSection, type Values } from '../forms/fields.js'
import type { OffersQuery } from '../generated/operations.js'

const TIMEOUT = { label: 'Gives up after', kind: 'duration', required: true, half: true, placeholder: '1d' } as const

/** By their names in a step's target. */
function kindsOf(offers: OffersQuery): Record<string, { title: string; fields: Field[] }> {
  const shared = targetFields(offers)
  const kind = (type: keyof typeof shared) => ({ title: TARGET_TITLES[type], fields: shared[type] })
  return {
    actionCall: kind('ACTION_CALL'),
    outbound: kind('OUTBOUND'),
    notify: kind('NOTIFY'),
    change: kind('CHANGE'),
    sleep: {
      title: 'Sleep',
      fields: [{ name: 'target.sleep', label: 'Sleeps for', kind: 'duration', required: true, placeholder: '10m' }],
    },
    waitForEvent: {
      title: 'Wait for an event',
      fields: [
        { name: 'target.waitForEvent.source', label: 'Event source', required: true },
        { name: 'target.waitForEvent.type', label: 'Event type', half: true, placeholder: 'Any' },
        { name: 'target.waitForEvent.timeout', ...TIMEOUT },
        {
          name: 'target.waitForEvent.match',
          label: 'Payload contains',
          kind: 'json',
          placeholder: '{ "order": "{{ input.id }}" }',
        },
      ],
    },
    approval: {
      title: 'Wait for approval',
      fields: [
        { name: 'target.approval.title', label: 'Question', required: true },
        {
          name: 'target.approval.groups',
          label: 'Groups that may answer',
          kind: 'list',
          half: true,
          placeholder: 'Only admins',
        },
        { name: 'target.approval.timeout', ...TIMEOUT },
      ],
    },
  }
}

export function stepsField(offers: OffersQuery): Field {
  const kinds = kindsOf(offers)
  const fields: Field[] = [
    { name: 'id', label: 'Step’s name', kind: 'code', required: true, half: true },
    {
      name: 'kind',
      label: 'Does',
      half: true,
      choices: Object.fromEntries(Object.entries(kinds).map(([kind, { title }]) => [kind, title])),
      steers: ({ target = {} }) => Object.keys(target)[0] ?? 'actionCall',
    },
    ...Object.entries(kinds).flatMap(([kind, { fields }]) =>
      fields.map((field) => ({ ...field, shownIf: (step: Values) => step.kind === kind })),
    ),
    {
      name: 'starts',
      label: 'Starts',
      half: true,
      choices: { '': 'After the step before it', needs: 'After certain steps' },
      steers: ({ needs }) => (needs ? 'needs' : ''),
    },
    {
      name: 'needs',
      label: 'Waits for the steps',
      kind: 'list',
      half: true,
      emptyIsList: true,
      hint: 'With none, it starts at once.',
      shownIf: ({ starts }) => starts === 'needs',
    },
    {
      name: 'if',
      label: 'Only if',
      kind: 'code',
      placeholder: 'Always',
      hint: 'A CEL expression, such as steps.check.output.changed. When it is false, the step is skipped.',
    },
    { name: 'continueOnFailure', label: 'Go on if it fails', kind: 'check' },
    ...inSection('Retries and timeouts', EXECUTION_FIELDS),
  ]
  const titleOf = ({ id, kind }: Values) => `${id || 'New step'} · ${kinds[kind]?.title}`
  return {
    name: 'steps',
    label: 'Steps',
    required: true,
    hint: 'Saving publishes the next version.',
    rows: { noun: 'step', fields, titleOf },
  }
}
