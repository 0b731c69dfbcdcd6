export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))

export const chunks = (items, size) =>
  times(Math.ceil(items.length / size), (index) => items.slice(index * size, (index + 1) * size))

/** `callers` loops share the items, and each waits for its answer before it takes the next. */
export async function inParallel(callers, items, call) {
  const rest = items.values()
  await Promise.all(
    times(callers, async () => {
      for (const item of rest) await call(item)
    }),
  )
}

/** By nearest rank. */
export const percentile = (values, share) => Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1]

export function median(values) {
  const sorted = Float64Array.from(values).sort()
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2
}
