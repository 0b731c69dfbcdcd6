import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

const files = readdirSync('test', { recursive: true }).flatMap((name) =>
  name.endsWith('.test.ts') ? `test/${name}` : [],
)
const says = (file: string, pattern: RegExp) => pattern.test(readFileSync(file, 'utf8'))

/** Browsers, large data, servers that are killed again and again, and waits in real time. */
const SLOW = [
  'access/races',
  'api/large-history',
  'api/rows-read',
  'client/worker',
  'dashboard/',
  'db/backup',
  'db/durability',
  'db/migrate-live',
  'engine/crashes',
  'engine/large-',
  'engine/simulation',
  'fuzz/',
  'server/large-answers',
  'server/playground',
  'server/stored-limits',
]
/** Where statements, locks and commits are the subject. */
const ON_BOTH_DATABASES = ['access/', 'activities/', 'api/', 'db/', 'engine/', 'events/', 'upgrade/']

const isAmong = (file: string, paths: string[]) => paths.some((path) => file.startsWith(`test/${path}`))

/** By `--mode`. With none, every test runs. */
const groups = {
  quick: files.filter((file) => !isAmong(file, SLOW)),
  slow: files.filter((file) => isAmong(file, SLOW)),
  database: files.filter((file) => isAmong(file, ON_BOTH_DATABASES) || says(file, /postgresUrl|onPostgres|onCitus/)),
  fixtures: ['test/upgrade/make-fixtures.ts'],
}

const alias = [
  // Without the alias graphql is loaded twice, as ESM and as CommonJS.
  { find: /^graphql$/, replacement: 'graphql/index.js' },
  { find: './embedded/embedded-backend.js', replacement: join(import.meta.dirname, 'test/support/warm-database.ts') },
]

const project = (name: string, include: string[], isolate: boolean) => ({
  resolve: { alias },
  test: { name, include, isolate, unstubEnvs: true, testTimeout: 60_000, hookTimeout: 60_000 },
})

export default defineConfig(({ mode }) => {
  const chosen: string[] = groups[mode] ?? files
  const mocking = chosen.filter((file) => says(file, /vi\.mock\(/))
  const others = chosen.filter((file) => !mocking.includes(file))
  return {
    test: {
      globalSetup: ['test/support/build.ts', 'test/support/leftovers.ts'],
      // One more than two cores can keep busy, since many tests wait for a process or a socket.
      maxWorkers: 3,
      // Files share a process, which loads the server and starts the embedded database once. A mocked module would stay.
      projects: [project('shared', others, false), project('isolated', mocking, true)],
    },
  }
})
