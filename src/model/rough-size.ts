/** About how many bytes a value takes as JSON, without writing it. For bounding batches, and never for a stated limit. */
export function roughSize(value: unknown): number {
  if (typeof value === 'string') return value.length + 2
  if (typeof value !== 'object' || value === null) return 8
  let size = 2
  if (Array.isArray(value)) for (const item of value) size += roughSize(item) + 1
  else for (const key in value) size += key.length + 4 + roughSize(value[key as keyof typeof value])
  return size
}
