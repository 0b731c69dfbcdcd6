// The headline workloads, each with one of the things changed that they hold fixed.
import { join } from 'node:path'
import moment from 'moment-timezone'
import { gatherAudience } from '../harness/audience.mjs'
import { now } from '../harness/clock.mjs'
import { fire, recordLateness } from '../harness/firing.mjs'
import { fireLarge, tenKiB } from '../harness/large-items.mjs'
import { startProbed } from '../harness/probed-process.mjs'
import { bestStart, fireSchedules } from './cron.mjs'

const ZONES = Intl.supportedValuesOf('timeZone')
const BACKOFF = 1000

const sizesOf = (trial, full) => ({ count: trial.size(full), warmUpCount: trial.size(full / 4) })

/** No two are alike, and each has `instant` as its next occurrence. One in four is an RRULE. */
function scheduleAt(index, instant) {
  const timeZone = ZONES[index % ZONES.length]
  // Intl's rules may be older than the server's.
  const { hours: hour, minutes: minute } = moment.tz(instant, timeZone).toObject()
  const variant = Math.floor(index / ZONES.length)
  const hours = [hour, (hour + 2 + (variant % 20)) % 24].join()
  const schedule =
    variant % 4 === 3
      ? { rrule: `FREQ=DAILY;BYHOUR=${hours};BYMINUTE=${minute};BYSECOND=0` }
      : { cron: `${minute} ${hours} * * ${variant < 20 ? '*' : '0-6'}` }
  return { timeZone, schedule }
}

export default [
  {
    name: 'zones',
    title: 'cron, with every time zone, and 10,000 different expressions and RRULEs',
    bestStart,
    async run(trial) {
      recordLateness(trial, await fireSchedules(trial, await trial.start(), scheduleAt))
    },
  },
  {
    name: 'large-webhooks',
    title: 'webhooks, with bodies of 10 KiB',
    async run(trial) {
      const receiver = await startProbed([join(import.meta.dirname, '../harness/receiver.mjs')])
      trial.defer(receiver.stop)
      const item = () => ({ url: receiver.url, metadata: { text: tenKiB() } })
      const server = await fireLarge(trial, { count: trial.size(10_000), item, witnesses: [receiver] })
      trial.expect('bad signatures', await receiver.countBadSignatures(server.webhookSecret), 0)
    },
  },
  {
    name: 'retries',
    title: 'burst, with one in five failing once; a retry is late from the instant plus its backoff of 1 s',
    async run(trial) {
      const server = await trial.start()
      const { count, warmUpCount } = sizesOf(trial, 20_000)
      const item = (index, at) =>
        index % 5 === 0 && { action: 'bench.stumble', schedule: { runAt: new Date(at) }, at: at + BACKOFF }
      recordLateness(trial, await fire(trial, server, { count, warmUpCount, item }))
      const retried = await server.database.value('select count(*)::int from run_history where attempt = 2')
      trial.expect('runs with two attempts', retried, Math.ceil(count / 5) + Math.ceil(warmUpCount / 5))
    },
  },
  {
    name: 'watched',
    title: 'burst, with 20 subscribers that each hear of every success',
    async run(trial) {
      const server = await trial.start()
      const sizes = sizesOf(trial, 20_000)
      const audience = await gatherAudience(trial, server, 20, ['SUCCEEDED'])
      const result = await fire(trial, server, sizes)
      await audience.heard(sizes.count + sizes.warmUpCount)
      recordLateness(trial, result)
      trial.record('until all have heard all', now() - result.instant, 'ms')
      audience.check(sizes.count + sizes.warmUpCount)
    },
  },
  {
    name: 'two-servers',
    title: 'burst, with two servers on one database',
    async run(trial) {
      const first = await trial.start()
      const witnesses = [first, await trial.start({ database: first.database })]
      recordLateness(trial, await fire(trial, first, { ...sizesOf(trial, 20_000), witnesses }))
    },
  },
].map((variation) => ({ group: 'long', ...variation }))
