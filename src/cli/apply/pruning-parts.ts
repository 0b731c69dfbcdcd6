// A list that goes in parts cannot prune by what it leaves out, so the keys to delete are found here, and named.
import type { ApplyScheduledActivitiesInput, Client } from '../../client/index.js'
import { LIMITS } from '../../model/limits.js'
import { normalKey } from '../../model/text.js'
import { KeysDocument } from '../generated/operations.js'
import { readPages } from '../pages.js'
import { activityIdentity } from './apply-file.js'
import type { Manifest } from './manifest.js'

export type Pruning = Pick<ApplyScheduledActivitiesInput, 'pruneNodePath' | 'pruneSet' | 'set' | 'pruneKeys'>

/** At least one for each set, so that the server checks what was asked even when there is nothing to delete. */
export async function pruningParts(client: Client, manifest: Manifest, asked: Pruning): Promise<Pruning[]> {
  const activities = [...manifest.values()].filter(({ list }) => list === 'activities').map(({ value }) => value)
  const listed = new Set(activities.map(({ nodePath, key }) => activityIdentity(nodePath, key as string)))
  const parts: Pruning[] = []
  for (const set of new Set(activities.map(({ set }) => (typeof set === 'string' ? normalKey(set) : null)))) {
    parts.push({ ...asked, set, pruneKeys: [] })
    const filter = { nodePath: asked.pruneNodePath, set }
    const { nodes } = await readPages(
      async ({ after }) => (await client.request(KeysDocument, { filter, after })).scheduledActivities,
    )
    const unlisted = new Map<string, string[]>()
    for (const { nodePath, key, foundByApply, ...stored } of nodes) {
      if (!foundByApply || stored.set !== set || listed.has(activityIdentity(nodePath, key!))) continue
      if (!unlisted.has(nodePath)) unlisted.set(nodePath, [])
      unlisted.get(nodePath)!.push(key!)
    }
    for (const [pruneNodePath, keys] of unlisted) {
      while (keys.length > 0) parts.push({ pruneNodePath, set, pruneKeys: keys.splice(0, LIMITS.appliedActivities) })
    }
  }
  return parts
}
