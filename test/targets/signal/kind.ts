// A waiting step as a contributor would add it: it succeeds with the value of the signal that it names.
import { checkTemplates, renderText } from '../../../src/model/template.js'
import type { Kind } from '../../../src/targets/kind.js'
import { IN_PROCESS } from '../../../src/targets/traits.js'
import { formatDuration } from '../../../src/time/duration.js'

export const TABLES = [
  'create table signal (name text primary key, value text not null)',
  'create table signal_wait (run_id uuid primary key, activity_id uuid not null, name text not null)',
]

export const signal: Kind<{ name: string; timeout: number }, { type: 'SIGNAL'; name: string; timeout: number }> = {
  type: 'SIGNAL',
  member: 'signal',

  read({ name, timeout }, _stored, _setting, roots) {
    checkTemplates({ name }, { ...roots, input: true }, [])
    return { type: 'SIGNAL', name, timeout }
  },
  asInput: ({ name, timeout }) => ({ name, timeout: formatDuration(timeout) }),
  admit: (target, firing) => ({
    target: { ...target, name: renderText(target.name, () => firing.scope(), ['name']) },
    input: null,
  }),
  templated: (target) => target.name,

  begin: () => ({ kind: 'wait' }),
  wait: {
    duration: (target) => target.timeout,
    expire: () => ({ status: 'TIMED_OUT', error: { type: 'NO_SIGNAL', message: 'No signal came.' } }),
    async began(waits, { sql }) {
      for (const { run, target, end, notify } of waits) {
        const [early] = await sql.query<{ value: string }>('select value from signal where name = $1', [target.name])
        if (early) {
          end({ status: 'SUCCEEDED', output: early.value })
        } else {
          await sql.query('insert into signal_wait values ($1, $2, $3)', [run.id, run.activityId, target.name])
          notify({ groups: ['ops'] }, { title: `Send ${target.name}` })
        }
      }
    },
    async ended(runIds, { sql }) {
      await sql.query('delete from signal_wait where run_id = any($1::uuid[])', [runIds])
    },
  },
}

/** The same, after an attempt that takes a slot. */
export const askThenSignal: typeof signal = {
  ...signal,
  type: 'ASK',
  member: 'ask',
  read: (...args) => ({ ...signal.read(...args), type: 'ASK' }),
  route: () => ({ queue: 'ask', traits: IN_PROCESS }),
  executor: () => ({
    serves: (queue) => queue === 'ask',
    attempt: (attempt, { name }) => (attempt.log(`Asked for ${name}`), { kind: 'wait' }),
  }),
}
