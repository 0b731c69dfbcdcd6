// The server of `punctual/app`, on a clock that a test moves and a database that ends with it.
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DateTime } from '../api/scalars.js'
import { openPunctual } from '../app/punctual.js'
import { asStored, refused } from '../authoring/check-input.js'
import { readDuration } from '../authoring/schedule-options.js'
import { ManualClock } from '../db/clock/manual-clock.js'
import { borrowMemoryDatabase } from '../db/embedded/memory-backend.js'
import { type BackendOptions, openBackend } from '../db/open-backend.js'
import { instant } from '../model/text.js'
import { advance } from './advance.js'
import { listRuns } from './list-runs.js'
import { droppingSchema, scratchSchemaName } from './scratch-schema.js'
import type { TestPunctual, TestPunctualOptions } from './types.js'

export { PunctualError } from '../client/errors.js'
export type { TestPunctual, TestPunctualOptions, TestRun } from './types.js'

function readInstant(given: Date | string, name: string): number {
  const text = asStored(given, name)
  try {
    return DateTime.parseValue(text)
  } catch (error) {
    throw refused([name], (error as Error).message)
  }
}

export async function createTestPunctual({ now, ...options }: TestPunctualOptions = {}): Promise<TestPunctual> {
  const clock = new ManualClock(readInstant(now ?? new Date(), 'now'))
  const schema = scratchSchemaName()
  // Made only for a port or a git checkout.
  const dataDir = join(tmpdir(), schema)
  const open = async (place: BackendOptions) =>
    droppingSchema(place.url ? await openBackend(place) : borrowMemoryDatabase(place.serverId), schema)
  const { punctual, app } = await openPunctual({ ...options, schema, dataDir }, {}, { clock, openBackend: open })
  await app.engine.keepHistory()
  let turn = Promise.resolve()

  async function advanceBy(by: string | Date): Promise<void> {
    if (app.engine.stopped) throw refused(['advance'], 'This Punctual has been stopped. Create another.')
    const until = by instanceof Date ? readInstant(by, 'advance') : clock.now() + readDuration(by, 'advance')
    if (until < clock.now())
      throw refused(['advance'], `The clock is at ${instant(clock.now())} already, and does not go back.`)
    await advance(app, clock, until)
  }

  return {
    ...punctual,
    schema,
    now: () => new Date(clock.now()),
    advance(by) {
      const advanced = turn.then(() => advanceBy(by))
      turn = advanced.catch(() => {})
      return advanced
    },
    runs: () => listRuns(app),
    stop: () => punctual.stop().then(() => rm(dataDir, { recursive: true, force: true })),
  }
}
