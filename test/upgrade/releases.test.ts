import { readdirSync, readFileSync } from 'node:fs'
import { describe, expect, it } from 'vitest'
import { restore } from '../../src/db/backup/backup.js'
import { emptyFolder, open, place } from '../db/open.js'
import { migratedDatabase } from '../support/database.js'
import { brief, DAY, startScheduler } from '../support/scheduler.js'
import { config } from './config.js'
import { filesOf, RELEASES, unpack } from './fixtures.js'
import { unmigrated } from './unmigrated.js'

const SOURCES = {
  async 'data folder'({ folder }) {
    const dataDir = await emptyFolder()
    await unpack(folder, dataDir)
    return { dataDir }
  },
  async backup({ backup }) {
    const database = await place(migratedDatabase)
    const db = await open(database)
    await restore(db, backup)
    await db.close()
    return database
  },
  database: ({ backup }) => unmigrated(backup),
}

/** In 0.1.0 an activity's `definition` always repeated its `enabled`. */
function withoutRepeatedEnabled(key, value) {
  if (key === 'definition' && value.schedule) delete value.enabled
  return value
}

/** The answer without the kinds of quota that came after 0.1.0. */
const withoutLaterQuotas = (found) =>
  JSON.parse(JSON.stringify(found), (key, value) =>
    key === 'quotas' ? value.filter(({ kind }) => kind !== 'DAILY_BYTES') : value,
  )

/** The answer without the alert that this version may by now have opened for the run that waits for a worker. */
const withoutAlert = (found) =>
  JSON.parse(JSON.stringify(found), (key, value) => {
    if (key === 'notifications')
      return { ...value, nodes: value.nodes.filter(({ title }) => !/has no worker$/.test(title)) }
    return key === 'message' && /^No worker offers the action "remote"/.test(value) ? null : value
  })

describe.each(readdirSync(RELEASES))('what version %s wrote', (version) => {
  const files = filesOf(version)
  const { now, query, answer, ids, event, memberToken, cursor, expiredCursor } = JSON.parse(
    readFileSync(files.facts, 'utf8'),
    withoutRepeatedEnabled,
  )

  it.each(Object.keys(SOURCES))('is read from its %s, and its unfinished work goes on', async (source) => {
    const server = await startScheduler({ database: await SOURCES[source](files), now, config })
    const found = withoutAlert(withoutLaterQuotas(await server.gql(query)))
    // This server declares actions of its own besides.
    const actions = found.actions.filter(({ code }) => answer.actions.some((action) => action.code === code))
    expect({ ...found, actions }).toMatchObject(answer)

    expect((await server.gql('{ me { user { username } } }', {}, memberToken)).me.user.username).toBe('mia')
    const replay = (after) =>
      server.subscribe('subscription ($after: String) { runEvents(after: $after) { type } }', { after })
    expect(await (await replay(cursor)).take(3)).toEqual([
      { type: 'FIRED' },
      { type: 'STARTED' },
      { type: 'SUCCEEDED' },
    ])
    expect((await (await replay(expiredCursor)).failure()).code).toBe('CURSOR_EXPIRED')
    expect((await server.must('publishEvent', { input: event })).deduplicated).toBe(true)
    expect((await server.must('claim', { actions: ['remote'] })).claimed).toMatchObject([{ run: { input: { n: 2 } } }])

    await server.advance(2 * DAY)
    expect(await server.runs(ids.retrying)).toMatchObject([{ status: 'SUCCEEDED', attempt: 2 }])
    expect(await server.activity(ids.sleeping, 'lastRun { status children { nodes { output } } }')).toEqual({
      lastRun: {
        status: 'SUCCEEDED',
        children: { nodes: [{ output: { n: 1 } }, { output: null }, { output: { n: 1 } }] },
      },
    })
    expect(await server.activity(ids.paused, 'enabled')).toEqual({ enabled: true })
    expect(brief(await server.runs(ids.cron)).slice(-2)).toEqual(['SKIPPED/MISSED', 'SKIPPED/CALENDAR'])
  })
})
