#!/usr/bin/env node
import { createRequire } from 'node:module'
import { Command, CommanderError } from 'commander'

const FAILED = 1
const WRONG_USAGE = 2

const { version, description } = createRequire(import.meta.url)('punctual/package.json') as {
  version: string
  description: string
}

const program = new Command('punctual').description(description).version(version).exitOverride()

// A command's code is imported when it runs, so that no command waits for the server's to load.
program
  .command('serve')
  .description('run the server, set up by environment variables such as PORT and DATABASE_URL')
  .action(async () => (await import('./serve.js')).serve())

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE)
  console.error(`punctual: ${error instanceof Error ? error.message : String(error)}`)
  process.exit(FAILED)
}
