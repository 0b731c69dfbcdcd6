/** What one statement reads at most, unless a single item is larger. */
export const SLICE_BYTES = 2 * 1024 * 1024

/** The items in order, in slices of at least one. */
export function* inSlices<Item>(
  all: Iterable<Item>,
  bytesOf: (item: Item) => number,
  limit = SLICE_BYTES,
): Generator<{ items: Item[]; bytes: number }, undefined> {
  let slice = { items: [] as Item[], bytes: 0 }
  for (const item of all) {
    const bytes = bytesOf(item)
    if (slice.items.length > 0 && slice.bytes + bytes > limit) {
      yield slice
      slice = { items: [], bytes: 0 }
    }
    slice.items.push(item)
    slice.bytes += bytes
  }
  if (slice.items.length > 0) yield slice
}

export const firstSlice = <Item>(all: Item[], bytesOf: (item: Item) => number, limit?: number): Item[] =>
  inSlices(all, bytesOf, limit).next().value?.items ?? []
