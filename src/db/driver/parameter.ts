/** A value as the protocol sends it: bytes as they are, a list as an array, any other object as JSON. */
export function parameterOf(value: unknown): string | Buffer | null {
  if (value === null || value === undefined) return null
  if (Buffer.isBuffer(value)) return value
  return Array.isArray(value) ? arrayText(value) : textOf(value)
}

function textOf(value: unknown): string {
  if (value instanceof Date) return value.toISOString()
  return typeof value === 'object' ? JSON.stringify(value) : String(value)
}

function arrayText(items: unknown[]): string {
  const texts = items.map((item) => {
    if (item === null || item === undefined) return 'NULL'
    return Array.isArray(item) ? arrayText(item) : `"${textOf(item).replace(/["\\]/g, '\\$&')}"`
  })
  return `{${texts.join(',')}}`
}
