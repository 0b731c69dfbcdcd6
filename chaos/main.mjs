// npm run chaos: real servers under seeded work and faults, and then a check of all that they did. See docs/guarantees.md.
import { randomInt } from 'node:crypto'
import { createWriteStream } from 'node:fs'
import { devNull } from 'node:os'
import { Command, InvalidArgumentError, Option } from 'commander'
import { BREAKS } from './breaks.mjs'
import { check } from './checks/index.mjs'
import { Injector } from './faults/inject.mjs'
import { randomOf } from './random.mjs'
import { printFigures, printVerdict } from './report.mjs'
import { comeToRest, playRounds } from './rounds.mjs'
import { startReceiver } from './stage/receiver.mjs'
import { enterOwnMounts } from './stage/small-disk.mjs'
import { startApplication, startWorker } from './stage/stage.mjs'
import { startSubscriber } from './stage/subscriber.mjs'
import { Callers } from './work/callers.mjs'
import { newJournal, Work } from './work/work.mjs'

/** How long the servers may make no headway. A worker whose long poll went silent takes 40 s to notice. */
const PATIENCE = 60_000
const PATIENCE_WHEN_BROKEN = 15_000

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number, 1 or more.')
  return Number(text)
}

const options = new Command('npm run chaos --')
  .option('--faults <count>', 'how many faults to inject', count, 40)
  .option('--minutes <count>', 'start no more faults after this long', count)
  .option('--seed <text>', 'fixes the work and the faults, though not their timing', String(randomInt(1e6)))
  .option('--embedded', 'kill one server on the embedded database, and fill its disk')
  .addOption(new Option('--citus', 'on a coordinator and two workers, which crash too').conflicts('embedded'))
  .addOption(
    new Option('--break <check>', 'take a guard away, and succeed only if this check then fails')
      .choices(Object.keys(BREAKS))
      .conflicts('embedded'),
  )
  .option('--log <file>', "write the faults and the servers' logs there")
  .parse()
  .opts()

if (options.embedded) enterOwnMounts()
const deployment = await import(options.embedded ? './on-embedded.mjs' : './on-postgres.mjs')
const broken = BREAKS[options.break]
console.log(`Seed ${options.seed}.${broken ? ` Broken on purpose: ${broken.what}.` : ''}`)

const random = randomOf(options.seed)
const stage = {
  random,
  patience: broken ? PATIENCE_WHEN_BROKEN : PATIENCE,
  log: createWriteStream(options.log ?? devNull),
  receiver: await startReceiver(random.stream('receiver')),
  journal: newJournal(),
  struck: [],
  complaints: [],
}
stage.callers = new Callers(stage)
await deployment.start(stage, broken, options)
stage.subscribers = [
  await startSubscriber(stage, 'subscriber 1', broken?.subscriber),
  await startSubscriber(stage, 'subscriber 2'),
  await startSubscriber(stage, 'subscriber 3', { padding: 16_000 }),
]
const work = new Work(stage)
await work.begin()
const { secret } = await stage.callers.insist('createToken', { input: { workerActions: ['chaos.remote'] } })
stage.workers = await Promise.all([1, 2].map((n) => startWorker(stage, `worker ${n}`, secret)))
if (!options.embedded) stage.application = await startApplication(stage)

const faults = deployment.faults
  .filter(({ name }) => options.citus || !name.startsWith('Citus'))
  .filter(({ name }) => !broken || (broken.faults ?? /^receiver/).test(name))
const catchUps = await playRounds(stage, work, new Injector(stage, faults, options.minutes), options.faults)
await comeToRest(stage, work)
const history = await deployment.read(stage)
const violations = check(history)
printFigures(stage, history, catchUps)
if (deployment.failOver && !broken && !options.citus) {
  stage.complaints.length = 0
  violations.set('failover', [...(await deployment.failOver(stage)), ...stage.complaints])
}
printVerdict(violations)

const failed = [...violations].filter(([, found]) => found.length > 0).map(([name]) => name)
if (broken) console.log(`\nThe broken guard was ${failed.includes(options.break) ? '' : 'NOT '}caught.`)
process.exit((broken ? failed.includes(options.break) : failed.length === 0) ? 0 : 1)
