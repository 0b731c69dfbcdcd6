// What publishing and matching a trigger event ask of the kinds that wait for one.
import type { ConfigCache } from '../db/config-cache.js'
import type { TriggerEvent } from '../db/entities/messages.js'
import type { Sql } from '../db/sql.js'
import type { Match } from '../triggers/find-triggers.js'
import { kindOf } from './index.js'
import { KINDS } from './kinds.js'

const known = new WeakMap<ConfigCache, { version: number; sources: Set<string> }>()

/** Whether a step of any version of any workflow waits for events of this source. */
export function isAwaited(configCache: ConfigCache, source: string): boolean {
  const { version, workflows } = configCache
  if (known.get(configCache)?.version !== version) {
    const steps = [...workflows.values()].flat().flatMap((workflow) => workflow.steps)
    const sources = steps.flatMap(({ target }) => kindOf(target).wait?.events?.sourceOf(target) ?? [])
    known.set(configCache, { version, sources: new Set(sources) })
  }
  return known.get(configCache)!.sources.has(source)
}

/** The waiting runs that the events may be for. */
export async function findWaitingRuns(sql: Sql, events: TriggerEvent[]): Promise<Match[]> {
  const awaited = events.filter((event) => event.isAwaited)
  if (awaited.length === 0) return []
  const found = await Promise.all(KINDS.flatMap(({ wait }) => wait?.events?.findRuns(sql, awaited) ?? []))
  return found.flat().map(({ index, id }) => ({ index: events.indexOf(awaited[index]!), id }))
}
