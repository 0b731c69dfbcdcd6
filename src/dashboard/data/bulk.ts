import type { TypedDocument } from '../../client/index.js'
import type { BulkFragment } from '../generated/operations.js'
import { mutate } from './client.js'

export type BulkDocument<Variables> = TypedDocument<{ result: BulkFragment }, Variables>

/** Follows a bulk mutation's cursor to its end. */
export async function mutateAll<Variables extends { after?: string | null }>(
  document: BulkDocument<Variables>,
  variables: NoInfer<Variables>,
) {
  const total = { count: 0, refused: 0, message: null as string | null }
  let after: string | null = null
  do {
    const part: Omit<BulkFragment, 'userErrors'> = await mutate(document, { ...variables, after })
    total.count += part.count
    total.refused += part.refused
    total.message ??= part.message
    after = part.cursor
  } while (after !== null)
  return total
}
