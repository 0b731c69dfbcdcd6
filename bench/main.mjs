// npm run bench -- [workloads or groups] [options]. docs/performance.md gives the method.
import { execFileSync, spawnSync } from 'node:child_process'
import { readFile, writeFile } from 'node:fs/promises'
import { arch, availableParallelism } from 'node:os'
import { InvalidArgumentError, Option, program } from 'commander'
import { CONTENDERS } from './contenders/index.mjs'
import { drawChart } from './harness/chart.mjs'
import { DATABASES } from './harness/databases.mjs'
import { formatNumber, formatReport } from './harness/report.mjs'
import { runRounds } from './harness/rounds.mjs'
import { WORKLOADS } from './workloads/index.mjs'

const GROUPS = ['headline', 'quick', 'long']

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.')
  return Number(text)
}

const listing = GROUPS.map((group) => {
  const lines = WORKLOADS.filter((workload) => workload.group === group)
  return `\nGroup "${group}":\n${lines.map(({ name, title }) => `  ${name.padEnd(21)}${title}`).join('\n')}`
})

program
  .name('npm run bench --')
  .argument('[names...]', 'workloads or groups (default: headline and quick)')
  .option('--all', 'add the long workloads')
  .addOption(new Option('--only <contenders...>', 'leave out the other contenders').choices(Object.keys(CONTENDERS)))
  .addOption(
    new Option('--database <kind>', 'what stores the data').choices(Object.keys(DATABASES)).default('postgres'),
  )
  .option('--warm', 'time the firing in the process that has warmed up, and not in a new one')
  .option('--rounds <count>', 'rounds of each workload (default: 3 of a headline one, and 1 of most others)', positive)
  .option('--scale <factor>', 'multiply every size, such as by 0.02 for a trial of the harness', positive, 1)
  .option('--profile', "write CPU profiles of Punctual's server, without the set-up, to bench-profiles/")
  .option('--json <file>', 'save every round of every figure')
  .option('--chart <file>', 'draw the headline ratios as an SVG')
  .option('--from <file>', 'run nothing: print, and draw, what --json saved')
  .addHelpText('after', listing.join('\n'))
  .parse()
const options = program.opts()

function chooseWorkloads() {
  const names = [...(program.args.length > 0 ? program.args : ['headline', 'quick']), ...(options.all ? ['long'] : [])]
  const isNamed = (name) => (workload) => workload.name === name || workload.group === name
  const unknown = names.find((name) => !WORKLOADS.some(isNamed(name)))
  if (unknown) program.error(`There is no workload or group "${unknown}". --help lists them.`)
  return WORKLOADS.filter((workload) => names.some((name) => isNamed(name)(workload)))
}

function installPeersAndBuild() {
  const cwd = import.meta.dirname
  const stdio = ['ignore', process.stderr, process.stderr]
  if (spawnSync('npm', ['ls', '--prefix', cwd], { cwd }).status !== 0)
    execFileSync('npm', ['ci', '--prefix', cwd], { cwd, stdio })
  execFileSync('npm', ['run', '--silent', 'build:server'], { cwd: `${cwd}/..`, stdio })
}

function showProgress({ name, contender, figures: [first], faults }, took) {
  const found = first ? [`${first.label} ${formatNumber(first.value)} ${first.unit}`] : []
  console.error(`${name} ${contender} (${Math.round(took / 1000)} s): ${[...found, ...faults].join('; ')}`)
}

async function measure() {
  const workloads = chooseWorkloads()
  installPeersAndBuild()
  const postgres = await DATABASES[options.database]()
  try {
    return {
      machine: `${availableParallelism()} ${arch()} cores, Node ${process.versions.node}, PostgreSQL ${postgres.version}`,
      scale: options.scale,
      results: await runRounds(workloads, { ...options, postgres }, showProgress),
    }
  } finally {
    await postgres.stop()
  }
}

const report = options.from ? JSON.parse(await readFile(options.from, 'utf8')) : await measure()
console.log(formatReport(report))
if (options.json) await writeFile(options.json, `${JSON.stringify(report, null, 2)}\n`)
if (options.chart) await writeFile(options.chart, drawChart(report))
// A missed goal depends on the machine. An item that Punctual lost, repeated or began early does not.
const faulty = report.results.some(({ faults }) => faults.some(({ contender }) => contender === 'punctual'))
process.exit(faulty ? 1 : 0)
