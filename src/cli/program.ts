// The commands and their options. A command's code is imported when it runs, so that none waits for another's to load.
import { createRequire } from 'node:module'
import { Command, InvalidArgumentError, Option } from 'commander'
import { RunStatus } from '../model/enums.js'
import { parseRefusingLongNumbers } from '../model/json-text.js'

const { version, description } = createRequire(import.meta.url)('punctual/package.json') as {
  version: string
  description: string
}

function count(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number from 1 up.')
}

const names = (text: string, earlier: string[] = []) => [...earlier, ...text.split(',').map((name) => name.trim())]

function statuses(text: string, earlier?: string[]): string[] {
  const all = names(text.toUpperCase(), earlier)
  const known: string[] = Object.values(RunStatus)
  if (all.every((status) => known.includes(status))) return all
  throw new InvalidArgumentError(`The statuses are ${known.join(', ')}.`)
}

function json(text: string): unknown {
  try {
    // Wrapped, since commander takes a null for no value.
    return { value: parseRefusingLongNumbers(text) }
  } catch (error) {
    if (error instanceof RangeError) throw new InvalidArgumentError(error.message)
    throw new InvalidArgumentError(`It is not JSON. Write it like '{"days": 30}'.`)
  }
}

export const program = new Command('punctual')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help to see how it is used.')
  .addHelpText(
    'after',
    `
Commands find the server by PUNCTUAL_URL and PUNCTUAL_TOKEN, or else in its data folder (./.punctual).
They exit with 0 when done, 1 when refused or failed, and 2 on wrong usage.`,
  )

function command(
  parent: Command,
  name: string,
  text: string,
  load: () => Promise<(...args: never[]) => Promise<void>>,
) {
  return parent
    .command(name)
    .description(text)
    .option('--json', 'print JSON')
    .action(async (...args) => (await load())(...(args as never[])))
}

const onActivity = (name: string, text: string, load: Parameters<typeof command>[3], argument = '<activity>') =>
  command(program, name, text, load)
    .argument(argument, "an activity's key or id")
    .option('--node <path>', 'look only in this node and below it')

const TIME_FORMS = "2030-01-31T09:00:00Z; 2030-01-31 09:00 or 09:00 on the activity's clock"

const PAST_TIME = `${TIME_FORMS}; or 2h, for that long ago`

const confirmed = (many: Command) =>
  many.option('--dry-run', 'say what it would do, and change nothing').option('-y, --yes', 'go on without asking')

const onRuns = (name: string, text: string, load: Parameters<typeof command>[3]) =>
  confirmed(
    command(program, name, text, load)
      .argument('[run]', "a run's id. Without one, it takes the runs that the options choose")
      .option('--since <time>', 'those scheduled from then on, such as 2h or 2030-01-31T09:00:00Z')
      .option('--until <time>', 'those scheduled up to then')
      .option('--status <statuses>', 'those with these statuses', statuses)
      .option('--node <path>', 'those of this node and below it')
      .option('--activity <activity>', 'those of the activity with this key or id'),
  )

const onActivities = (name: string, text: string, load: Parameters<typeof command>[3]) =>
  confirmed(
    command(program, name, text, load)
      .argument('[activity]', "an activity's key or id. Without one, it takes all that --node and --search choose")
      .option('--node <path>', 'only this node and those below it')
      .option('--search <text>', 'those with this text in their key or name'),
  )

program.commandsGroup('Serve:')
program
  .command('serve')
  .description('run the server, set up by variables such as PORT and DATABASE_URL')
  .action(async () => (await import('./commands/serve.js')).serve())
command(
  program,
  'worker',
  "carry out a config module's actions as a remote worker",
  async () => (await import('./commands/worker.js')).worker,
)
  .option('--config <file>', 'the module (default: PUNCTUAL_CONFIG, or ./punctual.config.js)')
  .option('--action <codes>', 'only these of its actions', names)
  .option('--concurrency <count>', 'how many attempts run at once', count, 10)
program
  .command('mcp')
  .description("serve an assistant's tools over MCP, on standard input and output")
  .action(async () => (await import('./commands/mcp.js')).mcp())

program.commandsGroup('Define:')
command(
  program,
  'apply',
  'create and update what YAML or JSON files list, all or nothing',
  async () => (await import('./commands/apply.js')).apply,
)
  .argument('<path...>', 'files, folders of them, or - for standard input')
  .option('--dry-run', 'print the changes, and make none')
  .option('--prune <node>', "also delete this node's keyed activities that the files leave out, of their own sets")
  .option('--prune-set', "also delete the activities of the files' sets that they leave out, in every node")
command(
  program,
  'export',
  'print the activities, nodes, calendars, endpoints and workflows as a file for apply',
  async () => (await import('./commands/export.js')).exportAll,
)
  .option('--node <path>', 'only this node and those below it, with their activities')
  .option('--set <name>', "only this set's activities")
const importing = program.command('import').description('turn a crontab into activities')
command(
  importing,
  'crontab',
  'write a punctual.yaml and a punctual.config.js that do what a crontab does',
  async () => (await import('./commands/import-crontab.js')).importCrontab,
)
  .argument('<file>', 'the crontab, or - for standard input')
  .requiredOption('--out <folder>', 'where to write them')
  .option('--system', 'each line names a user, as in /etc/crontab and /etc/cron.d')
  .option('--tz <zone>', "the zone of cron's machine (default: this machine's)")
const making = program.command('new').description('write a new action')
command(
  making,
  'action',
  'write a typed handler and its test',
  async () => (await import('./commands/new-action.js')).newAction,
)
  .argument('<name>', "the action's code, such as report.build")
  .option('--package <folder>', 'write under actions/FOLDER')
  .option('--module <file>', 'add the handler to this TypeScript file, which actions share')
  .option('--initializer-group <group>', 'give the handler the services of this group')

program.commandsGroup('Look:')
command(program, 'list', 'list the activities', async () => (await import('./commands/list.js')).list)
  .option('--node <path>', 'only this node and those below it')
  .option('--search <text>', 'only those with this text in their key or name')
  .option('--limit <count>', 'list this many at most', count, 100)
onActivity('runs', 'list the latest runs', async () => (await import('./commands/runs.js')).runs, '[activity]')
  .option('--status <statuses>', 'only these, such as failed,timed_out', statuses)
  .option('--since <time>', `only those scheduled from then on: ${PAST_TIME}`)
  .option('--until <time>', 'only those scheduled up to then')
  .option('--limit <count>', 'list this many at most', count, 20)
onActivity('alerts', 'list the open alerts', async () => (await import('./commands/alerts.js')).alerts, '[activity]')
  .option('--all', 'with those that have resolved')
  .option('--limit <count>', 'list this many at most', count, 100)
command(
  program,
  'test-endpoint',
  'send a sample alert to an endpoint',
  async () => (await import('./commands/test-endpoint.js')).testEndpoint,
).argument('<code>', "an endpoint's code")
command(program, 'logs', "print a run's log", async () => (await import('./commands/logs.js')).logs)
  .argument('<run>', "a run's id")
  .option('-f, --follow', 'go on until the run ends')
onActivity(
  'watch',
  'print the events of runs as they happen',
  async () => (await import('./commands/watch.js')).watch,
  '[activity]',
)
  .option('--logs', 'with log lines and progress')
  .option('--after <cursor>', 'begin behind this event')
onActivity(
  'explain',
  'say what became of an occurrence, and why',
  async () => (await import('./commands/explain.js')).explain,
).argument('<time>', PAST_TIME)
command(
  program,
  'next',
  'preview a cron or an RRULE, with no server',
  async () => (await import('./commands/next.js')).next,
)
  .argument('<expression>', 'in quotes, such as "0 9 * * MON-FRI" or "FREQ=MONTHLY;BYDAY=-1FR"')
  .option('--tz <zone>', 'the time zone', 'UTC')
  .option('--after <time>', 'count from this time (default: now)')
  .option('--count <count>', 'how many occurrences', count, 5)
command(
  program,
  'approvals',
  'list the approvals that wait for you',
  async () => (await import('./commands/approvals.js')).approvals,
).option('--limit <count>', 'list this many at most', count, 100)

program.commandsGroup('Act:')
onActivity('run', 'fire an activity now', async () => (await import('./commands/run.js')).run)
  .option('--wait', 'show its log, and exit with 0 only if it succeeds')
  .option('--input <json>', "this run's input, in place of the stored one", json)
  .option('--idempotency-key <key>', 'fire once, however often this is sent')
onRuns(
  'retry',
  'fire again a run that did not succeed, or many: by default the failed and timed-out ones',
  async () => (await import('./commands/retry.js')).retry,
).option('--wait', "show one retry's log, and exit with 0 only if it succeeds")
confirmed(
  onActivity(
    'backfill',
    'fire the past occurrences that never ran',
    async () => (await import('./commands/backfill.js')).backfill,
  )
    .requiredOption('--since <time>', PAST_TIME)
    .option('--until <time>', 'the end of the range', 'now'),
)
onActivities('pause', 'disable an activity, or many', async () => (await import('./commands/pause.js')).pause)
  .option('--until <time>', `${TIME_FORMS}; or 2h, from now`)
  .option('--note <text>', 'why, for whoever finds it disabled')
onActivities('resume', 'enable an activity, or many', async () => (await import('./commands/resume.js')).resume)
onRuns('cancel', 'cancel a run, or many', async () => (await import('./commands/cancel.js')).cancel)
confirmed(
  onActivity(
    'delete',
    'delete an activity, or an entry of the catalog',
    async () => (await import('./commands/delete.js')).remove,
  ),
).addOption(
  new Option('--type <type>', 'the argument is the code of one of these')
    .choices(['calendar', 'endpoint', 'workflow'])
    .conflicts('node'),
)
for (const [name, text] of [
  ['approve', 'let a workflow go on'],
  ['deny', 'fail the step that asks'],
] as const) {
  command(program, name, text, async () => (await import('./commands/answer-approval.js'))[name])
    .argument('<approval>', 'its id, which "approvals" shows')
    .option('--note <text>', 'why, for whoever looks later')
}

program.commandsGroup('Administer:')
const token = program.command('token').description('create, list and revoke tokens')
command(token, 'create', 'print a new token', async () => (await import('./commands/token-create.js')).createToken)
  .option('--name <name>', 'what it is for')
  .option('--user <username>', 'whose it is (default: yours)')
  .option('--expires <time>', 'such as 30d, or 2030-01-31T09:00:00Z')
  .option('--read-only', 'it changes nothing')
  .option('--worker <actions>', 'it only carries out these remote actions', names)
  .option('--producer <projects>', 'it only publishes events to these projects', names)
  .addOption(
    new Option('--replace-admin', 'open the database itself, and replace the token of the first start').conflicts([
      'name',
      'user',
      'expires',
      'readOnly',
      'worker',
      'producer',
    ]),
  )
command(token, 'list', 'list your tokens', async () => (await import('./commands/token-list.js')).listTokens).option(
  '--all',
  "every user's, for an admin",
)
command(
  token,
  'revoke',
  'revoke a token',
  async () => (await import('./commands/token-revoke.js')).revokeToken,
).argument('<id>', 'its id, which "token list" shows')
command(
  program,
  'migrate',
  'bring the database up to this version, without starting a server',
  async () => (await import('./commands/migrate.js')).migrate,
)
command(
  program,
  'backup',
  'write the whole database to a file',
  async () => (await import('./commands/backup.js')).backup,
).argument('<file>', 'a file that does not exist yet')
command(
  program,
  'restore',
  'fill an empty database, embedded or PostgreSQL, from a backup',
  async () => (await import('./commands/restore.js')).restore,
).argument('<file>', 'a file that "backup" wrote')
program.commandsGroup('Help:').helpCommand(true)
