import { timed } from '../harness/clock.mjs'
import { median, times } from '../harness/lists.mjs'

const DAY = 86_400_000
const TIME_ZONE = 'Europe/Berlin'
const RRULES = [
  'FREQ=MINUTELY;INTERVAL=7',
  'FREQ=DAILY;INTERVAL=3;BYHOUR=9,17',
  'FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH',
  'FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1',
]
const PREVIEWED = [{ cron: '*/5 * * * *' }, { cron: '0 9 1 * *' }, { every: '90s' }, { rrule: RRULES.at(-1) }]
const PREVIEW = `query ($input: PreviewScheduleInput!) {
  previewSchedule(input: $input) { occurrences { at local note } userErrors { message } }
}`

/** In this process, since a request would cost a hundred times what is measured. */
async function compareAges(trial) {
  const { compileRecurrence } = await import('../../dist/src/time/recurrence.js')
  const now = Date.now()
  const calls = 200
  for (const rrule of RRULES) {
    // Each call has a start of its own, so that no cache answers it.
    const timeNext = (age) => {
      const start = performance.now()
      for (let call = 0; call < calls; call++) {
        const startAt = now - age - 1000 * trial.takeNumbers(1)
        const timing = {
          rule: { kind: 'RRULE', rrule },
          timeZone: TIME_ZONE,
          startAt,
          dstGap: 'RUN_AFTER',
          dstRepeat: 'FIRST',
        }
        const next = compileRecurrence(timing).next(now)
        if (!(next > now && next < now + 35 * DAY)) throw new Error(`The next time of ${rrule} is not ${next}.`)
      }
      return ((performance.now() - start) / calls) * 1000
    }
    const turns = times(15, () => [timeNext(0), timeNext(3652 * DAY)])
    const [young, old] = [0, 1].map((side) => median(turns.map((turn) => turn[side])))
    const note = `${old.toFixed(1)} µs against ${young.toFixed(1)}`
    trial.record(`ten years old over new, ${rrule}`, old / young, 'times', { atMost: 2, note })
  }
}

async function timePreviews(trial) {
  const server = await trial.start()
  // A zone's changes are worked out once in a process, so each preview is in a zone that the server has not met.
  const zones = Intl.supportedValuesOf('timeZone').filter((zone) => zone.startsWith('Europe/'))
  for (const schedule of PREVIEWED) {
    const took = []
    while (took.length < 5) {
      const input = { schedule, timeZone: zones.pop(), count: 1000 }
      let preview
      took.push(await timed(async () => (preview = await server.ask(PREVIEW, { input }))))
      trial.expect('distinct occurrences', new Set(preview.occurrences.map(({ at }) => at)).size, 1000)
    }
    trial.record(`preview of 1,000, ${Object.values(schedule)}`, median(took), 'ms', { atMost: 100 })
  }
}

export default {
  name: 'recurrence',
  group: 'quick',
  title: "an old RRULE's next time, and previews of 1,000 occurrences",
  async run(trial) {
    await compareAges(trial)
    await timePreviews(trial)
  },
}
