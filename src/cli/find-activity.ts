import type { Client } from '../client/index.js'
import { quoted } from '../model/text.js'
import { ActivitiesByKeyDocument, ActivityByIdDocument, type NamedFragment } from './generated/operations.js'
import type { Output } from './terminal.js'

export interface ActivityOptions extends Output {
  node?: string
}

export const labelOf = ({ key, name, id }: Pick<NamedFragment, 'key' | 'name' | 'id'>) => key ?? name ?? id

/** By its id, or else by its key. */
export async function findActivity(client: Client, given: string, { node }: ActivityOptions): Promise<NamedFragment> {
  if (/^\s*[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\s*$/i.test(given)) {
    const { scheduledActivity } = await client.request(ActivityByIdDocument, { id: given })
    if (scheduledActivity) return scheduledActivity
  }
  // The API takes a blank key as no filter at all, and an unset shell variable must not pick an activity.
  const found = given.trim()
    ? (await client.request(ActivitiesByKeyDocument, { filter: { key: given, underNodePath: node } }))
        .scheduledActivities.nodes
    : []
  const inNode = found.filter(({ nodePath }) => nodePath === node?.replace(/\/$/, ''))
  const [first, second] = inNode.length > 0 ? inNode : found
  if (first && !second) return first
  if (!first) {
    const where = node ? ` in ${node}` : ''
    throw new Error(
      `No activity${where} has the key or id ${quoted(given)}. "punctual list" shows those that you can see.`,
    )
  }
  const choices = found.map(({ id, nodePath }) => `\n  ${id}  ${nodePath}`).join('')
  throw new Error(`Several activities have the key ${quoted(given)}. Add --node, or give the id:${choices}`)
}
