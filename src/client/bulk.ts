export interface BulkOptions {
  /** Only counts. */
  dryRun?: boolean
  /** Hears the count so far, after each call to the server. */
  onProgress?: (count: number) => void
}

export interface BulkTotal {
  /** How many were changed, or would be. */
  count: number
  /** How many runs could not be retried, and why the first could not. */
  refused: number
  message: string | null
}

type Call = (place: { after?: string | null; dryRun?: boolean }) => Promise<BulkTotal & { cursor: string | null }>

/** Follows a bulk mutation's cursor to its end. */
export async function toTheEnd(call: Call, { dryRun, onProgress }: BulkOptions = {}): Promise<BulkTotal> {
  const total: BulkTotal = { count: 0, refused: 0, message: null }
  for (let after: string | null | undefined; after !== null;) {
    const { count, refused, message, cursor } = await call({ after, dryRun })
    total.count += count
    total.refused += refused
    total.message ??= message
    onProgress?.(total.count)
    after = cursor
  }
  return total
}
