import { tables } from '../../db/bulk/tables.js'
import { ownerOf } from '../../model/definition.js'
import type { EventPatternInput } from '../../model/inputs.js'
import { codesOf } from '../../model/node-path.js'
import { invalid } from '../../model/refusal.js'
import { checkTemplates, hasTemplate, render } from '../../model/template.js'
import { formatDuration } from '../../time/duration.js'
import { triggerKeyOf } from '../../triggers/event-keys.js'
import { describeEvents, readEventPattern } from '../../triggers/event-pattern.js'
import { findTriggers } from '../../triggers/find-triggers.js'
import type { Kind } from '../kind.js'
import { readTimeout, timedOut } from '../wait-timeout.js'
import { endWithFirstEvents, type EventWaitTarget } from './first-event.js'

const MATCH_FIELD = ['match']

/** Succeeds with the payload of the first matching trigger event since its workflow's run began. */
export const waitForEvent: Kind<EventPatternInput & { timeout: number }, EventWaitTarget> = {
  type: 'WAIT_FOR_EVENT',
  member: 'waitForEvent',

  read(input, _stored, _setting, roots) {
    const events = readEventPattern(input)
    for (const name of ['source', 'type'] as const)
      if (hasTemplate(events[name])) throw invalid([name], 'Only `match` may hold templates. Write the value here.')
    checkTemplates(events.match, { ...roots, input: true }, MATCH_FIELD)
    return { type: 'WAIT_FOR_EVENT', events, timeout: readTimeout(input.timeout) }
  },

  asInput: ({ events, timeout }) => ({ ...events, timeout: formatDuration(timeout) }),
  templated: ({ events }) => events.match,

  admit(target, firing) {
    const { events } = target
    if (!hasTemplate(events.match)) return { target, input: null }
    const match = render(events.match!, () => firing.scope(), MATCH_FIELD)
    if (match === null) throw invalid(MATCH_FIELD, 'Its `match` came out as null, which any event would meet.')
    const rendered: EventWaitTarget = { ...target, events: { ...events, match } }
    return { target: rendered, input: null }
  },

  begin: () => ({ kind: 'wait' }),
  wait: {
    duration: ({ timeout }) => timeout,
    expire: ({ timeout }) => timedOut('No matching event came', timeout),
    describe: ({ events }) => `It waits for ${describeEvents(events)}.`,
    check: endWithFirstEvents,
    events: {
      sourceOf: ({ events }) => events.source,
      findRuns: (sql, events) => findTriggers(sql, events, tables.eventWait.name),
    },

    async began(waits, { sql }) {
      const rows = waits.map(({ run, definition, target: { events } }) => ({
        id: run.id,
        activityId: run.activityId,
        owner: ownerOf(definition),
        eventKey: triggerKeyOf({ ...events, projectCode: codesOf(run.nodePath).project }, events.match ?? null),
        eventMatch: events.match ?? null,
      }))
      tables.eventWait.insert(sql, rows)
    },

    async ended(runIds, { sql }) {
      sql.defer({ text: 'delete from event_wait where id = any($1::uuid[])', values: [runIds] })
    },
  },
}
