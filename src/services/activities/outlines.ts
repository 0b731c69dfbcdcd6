// A definition can hold a megabyte of its user's documents, which most reads have no use for. They get its outline.
import { LRUCache } from 'lru-cache'
import type { Caller } from '../../access/caller.js'
import { Revision } from '../../db/entities/activity.js'
import { selectList } from '../../db/entities/column.js'
import type { Definition } from '../../model/definition.js'
import { inSlices } from '../../model/in-slices.js'
import { conflict } from '../../model/refusal.js'
import { roughSize } from '../../model/rough-size.js'
import type { App } from '../app.js'
import { inOrderOf } from '../ids.js'

/** A definition up to this size is read whole, with the row that needs it. */
const SMALL_BYTES = 2048

export interface RevisionKey {
  activityId: string
  revision: number
}

export const revisionKey = ({ activityId, revision }: RevisionKey) => `${activityId} ${revision}`

/** Set in place of a large definition. */
export interface LargeRevision extends RevisionKey {
  bytes: number
  /** After a failover, a revision's number can be given again. */
  createdAt: string
}

/** An expression on `revision v` for what `outline` takes. */
export const SMALL_DEFINITION = `case when v.bytes <= ${SMALL_BYTES} then v.definition else json_build_object('large',
  json_build_object('activityId', v.activity_id, 'revision', v.revision, 'bytes', v.bytes, 'createdAt', v.created_at)) end`

export type SmallDefinition = Definition | { large: LargeRevision }

export interface Outline {
  /** With `large`, the user's documents and headers, and a notification's text, are null. */
  definition: Definition
  large?: LargeRevision
}

const DOCUMENTS = new Set(['metadata', 'input', 'overrides', 'body', 'headers', 'match', 'message'])

const withoutDocuments = <Part extends object>(part: Part) =>
  Object.fromEntries(Object.entries(part).map(([name, value]) => [name, DOCUMENTS.has(name) ? null : value])) as Part

const outlineOf = (definition: Definition): Definition => ({
  ...withoutDocuments(definition),
  schedule: withoutDocuments(definition.schedule),
  target: withoutDocuments(definition.target),
  execution: definition.execution && withoutDocuments(definition.execution),
})

// A revision never changes, and ids are unique across databases.
const known = new LRUCache<string, Definition>({ maxSize: 8 * 1024 * 1024, sizeCalculation: roughSize })
const cacheKey = (large: LargeRevision) => `${revisionKey(large)} ${large.createdAt}`

/** For each its outline. Large definitions pass through memory a slice at a time. */
export async function outline(app: App, definitions: SmallDefinition[]): Promise<Outline[]> {
  const wanted = new Map(definitions.flatMap((each) => ('large' in each ? [[cacheKey(each.large), each.large]] : [])))
  const found = new Map([...wanted.keys()].map((key) => [key, known.get(key)]))
  const missing = [...wanted.values()].filter((large) => !found.get(cacheKey(large)))
  for (const { items } of inSlices(missing, ({ bytes }) => bytes)) {
    const wholes = await readWholeDefinitions(app, null, items)
    items.forEach((large, index) => {
      found.set(cacheKey(large), outlineOf(wholes[index]!))
      known.set(cacheKey(large), found.get(cacheKey(large)))
    })
  }
  return definitions.map((each) =>
    'large' in each ? { definition: found.get(cacheKey(each.large))!, large: each.large } : { definition: each },
  )
}

async function readRevisions<Value>(app: App, keys: readonly RevisionKey[], expression: string) {
  const rows = await app.db.query<RevisionKey & { value: Value }>(
    `select ${selectList(Revision, 'activityId', 'revision')}, ${expression} as value from revision v
     where (v.activity_id, v.revision) in (select * from unnest($1::uuid[], $2::int[]))`,
    [keys.map((key) => key.activityId), keys.map((key) => key.revision)],
  )
  return inOrderOf(keys.map(revisionKey), rows, revisionKey).map((row) => row?.value)
}

/** The revisions are ones that the caller has been given. */
export async function readWholeDefinitions(app: App, _caller: Caller | null, keys: readonly RevisionKey[]) {
  const definitions = await readRevisions<Definition>(app, keys, 'v.definition')
  if (definitions.includes(undefined)) throw conflict([], 'The activity was changed while it was read. Ask again.')
  return definitions as Definition[]
}

/** For each revision its outline, or undefined where retention has removed it. */
export async function readOutlines(app: App, _caller: Caller | null, keys: readonly RevisionKey[]) {
  const definitions = await readRevisions<SmallDefinition>(app, keys, SMALL_DEFINITION)
  const kept = definitions.filter((each) => each !== undefined)
  const outlines = (await outline(app, kept)).values()
  return definitions.map((each) => each && outlines.next().value)
}
