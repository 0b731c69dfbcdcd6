import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { BaseSequencer } from 'vitest/node'

const files = readdirSync('test', { recursive: true }).flatMap((name) =>
  name.endsWith('.test.ts') ? `test/${name}` : [],
)
const says = (file: string, pattern: RegExp) => pattern.test(readFileSync(file, 'utf8'))
const isAmong = (file: string, paths: string[]) => paths.some((path) => file.includes(`test/${path}`))

/** Browsers, large data, a server process for each test, and waits in real time. */
const SLOW = [
  'access/races',
  'access/redaction',
  'activities/slow-rules',
  'api/large-history',
  'api/rows-read',
  'app/example',
  'cli/commands',
  'cli/database',
  'cli/docs',
  'cli/folders',
  'cli/new-action',
  'client/python-worker',
  'client/subscribe',
  'client/worker',
  'dashboard/',
  'db/backup',
  'db/durability',
  'db/embedded',
  'db/migrate-live',
  'db/postgres',
  'engine/crashes',
  'engine/large-',
  'engine/simulation',
  'engine/tracing',
  'fuzz/',
  'server/large-answers',
  'server/playground',
  'server/serve.',
  'server/stored-limits',
  'targets/actions',
  'targets/command-streams',
  'targets/config-module',
  'targets/examples',
  'targets/git-remotes',
  'targets/names',
  'targets/proxies',
  'targets/tls',
  'upgrade/',
]
/** Where statements, locks and commits are the subject. A file that asks which database it is on need not be listed. */
const ON_BOTH_DATABASES = [
  ...['access/quotas', 'access/storage-quota', 'access/visibility'],
  ...['activities/apply-', 'activities/saving', 'activities/sets', 'alerts/states'],
  ...[
    'api/activity-lists',
    'api/event-payloads',
    'api/long-numbers',
    'api/looking-ahead',
    'api/run-reads',
    'api/safe-saves',
  ],
  ...['engine/backlog', 'engine/chains', 'engine/execution', 'engine/firing', 'engine/flush', 'engine/limiters'],
  ...['engine/reports', 'engine/results-from-copies', 'engine/trigger-events', 'engine/workers'],
  ...['db/', 'events/', 'runs/'],
]
/** Of the slow ones, those that test the embedded database itself: its files, its recovery and its plans. */
const SLOW_ON_BOTH_DATABASES = ['api/rows-read', 'db/backup.', 'db/migrate-live', 'engine/crashes.', 'upgrade/']

const isSlow = (file: string) => isAmong(file, SLOW)
const needsPostgres = (file: string) => isAmong(file, ON_BOTH_DATABASES) || says(file, /postgresUrl|onPostgres|onCitus/)
const needsEmbedded = (file: string) =>
  isAmong(file, SLOW_ON_BOTH_DATABASES) || says(file, /(skipIf\(|runIf\(!)(postgresUrl|onPostgres)/)

/** By `--mode`. With none, every test runs. CI runs `quick`, `embedded` and `postgres`. */
const groups = {
  quick: files.filter((file) => !isSlow(file)),
  slow: files.filter(isSlow),
  embedded: files.filter((file) => isSlow(file) && needsEmbedded(file)),
  postgres: files.filter((file) => isSlow(file) || needsPostgres(file)),
  fixtures: ['test/upgrade/make-fixtures.ts'],
}

/** Leaves the server to Node, as compiled. Through Vitest, each use of an import is a call, and tests take half as long again. */
const compiledServer = {
  name: 'compiled-server',
  enforce: 'pre',
  resolveId(id: string, importer?: string) {
    const path = /^(?:\.\.\/)+((?:src\/(?!dashboard|playground)|migrations\/).*\.js)$/.exec(id)?.[1]
    return path && importer?.startsWith(join(import.meta.dirname, 'test'))
      ? join(import.meta.dirname, 'dist', path)
      : null
  },
}

/** So that no long file is left to run alone at the end. */
class SlowFirst extends BaseSequencer {
  override async sort(specifications) {
    const sorted = await super.sort(specifications)
    return sorted.sort((a, b) => Number(isSlow(b.moduleId)) - Number(isSlow(a.moduleId)))
  }
}

const project = (name: string, include: string[], { mocks }: { mocks: boolean }) => ({
  // Without the alias graphql is loaded twice, as ESM and as CommonJS.
  resolve: { alias: [{ find: /^graphql$/, replacement: 'graphql/index.js' }] },
  plugins: mocks ? [] : [compiledServer],
  test: {
    name,
    include,
    setupFiles: ['test/support/each-file.ts'],
    // Files share a process, which loads the server and starts the embedded database once. A mocked module would stay.
    isolate: mocks,
    server: { deps: { external: [/\/dist\/(src|migrations)\//] } },
    unstubEnvs: true,
    // Only a test that fails waits this long, so a busy machine fails none.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 45_000, interval: 20 } },
    // The first is as in src/cli/v8-flags.ts.
    execArgv: ['--wasm-tiering-budget=100000000', '--max-semi-space-size=64'],
  },
})

export default defineConfig(({ mode }) => {
  const chosen: string[] = groups[mode] ?? files
  const mocking = chosen.filter((file) => says(file, /vi\.mock\(|import \* as \w+ from '[./]+src\//))
  const others = chosen.filter((file) => !mocking.includes(file))
  return {
    test: {
      globalSetup: ['test/support/build.ts', 'test/support/leftovers.ts'],
      // More than two cores can keep busy, since many tests wait for a process or a socket.
      maxWorkers: 3,
      sequence: { sequencer: SlowFirst },
      projects: [project('shared', others, { mocks: false }), project('isolated', mocking, { mocks: true })],
    },
  }
})
