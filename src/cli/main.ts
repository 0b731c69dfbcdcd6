#!/usr/bin/env node
import { CommanderError } from 'commander'
import { FAILED, WRONG_USAGE, WrongUsage } from './exit.js'
import { program } from './program.js'

/** A refusal starts with the API's name for what was typed. */
const TYPED_AS = new Map([
  ['id: ', ''],
  ['code: ', ''],
  ['until: ', '--until: '],
  ['after: ', '--after: '],
  ['note: ', '--note: '],
  ['idempotencyKey: ', '--idempotency-key: '],
  ['from: ', '--since: '],
  ['to: ', '--until: '],
  ['filter.statuses: ', '--status: '],
  ['filter.scheduledTo: ', '--until: '],
  ['filter.search: ', '--search: '],
  ['filter.underNodePath: ', '--node: '],
  ['input.pruneNodePath: ', '--prune: '],
  ['input.pruneSet: ', '--prune-set: '],
  ['input.name: ', '--name: '],
  ['input.workerActions: ', '--worker: '],
  ['input.producerProjects: ', '--producer: '],
  ['input.username: ', '--user: '],
  ['input.expiresAt: ', '--expires: '],
])

// Whoever read the output has seen enough, as `head` has.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? undefined : FAILED))

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) process.exit(error.exitCode === 0 ? 0 : WRONG_USAGE)
  const { note } = await import('./terminal.js')
  const message = error instanceof Error ? error.message : String(error)
  note(`punctual: ${message.replace(/^[\w.]+: /, (field) => TYPED_AS.get(field) ?? field)}`)
  process.exit(error instanceof WrongUsage ? WRONG_USAGE : FAILED)
}
