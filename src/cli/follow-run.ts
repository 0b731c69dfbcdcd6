import { isPassing } from '../client/errors.js'
import type { Client } from '../client/index.js'
import { pause, Wakeup } from '../client/waiting.js'
import { quoted } from '../model/text.js'
import { RunAndLogDocument, type RunAndLogQuery } from './generated/operations.js'
import { hasEnded } from './run-words.js'
import { note } from './terminal.js'

/** LOG events stop at the log's cap, so the run is also read this often. */
const POLL = 1000
const LEAST_GAP = 50

type LogLine = NonNullable<RunAndLogQuery['run']>['log'][number]

/** Hands on the lines behind `after`, and returns the run. */
export async function readRun(client: Client, id: string, onLine: (line: LogLine) => void, after = 0) {
  const { run } = await client.request(RunAndLogDocument, { id, after })
  if (!run) throw new Error(`There is no run ${quoted(id)}. "punctual runs" shows those that you can see.`)
  const { log, ...rest } = run
  const [first] = log
  const dropped = first ? first.offset - Buffer.byteLength(first.text) - 1 - after : 0
  if (dropped > 0) note(`(${dropped} bytes are missing here: a run keeps the last 1 MiB of its log.)`)
  log.forEach(onLine)
  return rest
}

/** Hands on each line of the log once, through any outage, and returns the run when it has ended. */
export async function followRun(client: Client, id: string, onLine: (line: LogLine) => void) {
  let after = 0
  const take = (line: LogLine) => {
    after = line.offset
    onLine(line)
  }
  let run = await readRun(client, id, take)
  if (hasEnded(run)) return run

  const changed = new Wakeup()
  const poll = setInterval(() => changed.ring(), POLL)
  const events = client.runEvents({ runId: id })
  tellOfOutages(client)
  // Events only say when to read, so where they fail the poll does.
  void (async () => {
    while (!(await events.next()).done) changed.ring()
  })().catch(() => {})
  try {
    for (let next = events.ready; !hasEnded(run);) {
      await Promise.all([next, pause(LEAST_GAP)])
      next = changed.next()
      run = await readRun(client, id, take, after).catch((error: unknown) => {
        if (isPassing(error)) return run
        throw error
      })
    }
    return run
  } finally {
    clearInterval(poll)
    await events.return()
  }
}

export function tellOfOutages(client: Client): void {
  let wasLost = false
  client.onConnectionState((state) => {
    if (state === 'reconnecting') note('The connection to the server is lost. Trying again…')
    if (state === 'connected' && wasLost) note('Connected again.')
    wasLost = state === 'reconnecting'
  })
}
