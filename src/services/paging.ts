import { isId } from '../db/ids.js'
import { firstSlice } from '../model/in-slices.js'
import type { Optional } from '../model/inputs.js'
import { LIMITS } from '../model/limits.js'
import { invalid, tooLarge } from '../model/refusal.js'
import { quoted } from '../model/text.js'

export const DEFAULT_PAGE_SIZE = 50
const PAGE_BYTES = 4 * 1024 * 1024

export type PageArgs = Optional<{ first: number; after: string }>

/** The order of one list: a name that its cursors carry, and the form of the sort key that they hold. */
export interface Keyset<Key> {
  name: string
  isKey(key: unknown): key is Key
}

export interface PageRequest<Key> {
  keyset: Keyset<Key>
  size: number
  /** The sort key of the last row that the caller has. */
  after: Key | undefined
}

export const isIdKey = (key: unknown): key is string => typeof key === 'string' && isId(key)

export function readPageSize(first: number | null | undefined): number {
  const size = first ?? DEFAULT_PAGE_SIZE
  if (size < 0) throw invalid(['first'], `${size} is negative. Ask for 0 to ${LIMITS.pageSize}.`)
  if (size > LIMITS.pageSize) {
    throw tooLarge(['first'], `${size} is past the limit of ${LIMITS.pageSize} a page. Ask for fewer, and read on.`)
  }
  return size
}

export function readPageRequest<Key>({ first, after }: PageArgs, keyset: Keyset<Key>): PageRequest<Key> {
  return { keyset, size: readPageSize(first), after: after ? keyOfCursor(after, keyset) : undefined }
}

function keyOfCursor<Key>(cursor: string, keyset: Keyset<Key>): Key {
  try {
    const [name, key] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[]
    if (name === keyset.name && keyset.isKey(key)) return key
  } catch {
    // Refused below, like any other text that is no cursor.
  }
  throw invalid(
    ['after'],
    `${quoted(cursor)} is not a cursor of this list in this order. Pass a page's \`endCursor\` unchanged, or leave it out to start again.`,
  )
}

/** The request, for no more of these rows than fit one page's bytes. */
export const cutShort = <Key, Row>(request: PageRequest<Key>, rows: Row[], bytesOf: (row: Row) => number) => ({
  ...request,
  size: Math.min(request.size, firstSlice(rows, bytesOf, PAGE_BYTES).length),
})

/** One page of a list. Cursors are made only for the fields that are asked for. */
export class Page<Row, Key = unknown> {
  readonly nodes: Row[]
  private readonly hasNextPage: boolean

  /** `rows` are those after `request.after`, up to one more than `request.size`. */
  constructor(
    private readonly request: PageRequest<Key>,
    rows: Row[],
    private readonly keyOf: (row: Row) => Key,
  ) {
    this.hasNextPage = rows.length > request.size
    this.nodes = rows.slice(0, request.size)
  }

  get edges() {
    return this.nodes.map((node) => ({ cursor: this.cursorOf(node), node }))
  }

  get pageInfo() {
    const [first, last] = [this.nodes[0], this.nodes.at(-1)]
    return {
      hasNextPage: this.hasNextPage,
      hasPreviousPage: this.request.after !== undefined,
      startCursor: first === undefined ? null : this.cursorOf(first),
      endCursor: last === undefined ? null : this.cursorOf(last),
    }
  }

  private cursorOf(row: Row): string {
    return Buffer.from(JSON.stringify([this.request.keyset.name, this.keyOf(row)])).toString('base64url')
  }
}
