const EARLIEST = Date.parse('0001-01-01T00:00:00Z')
const LATEST = Date.parse('9999-12-31T23:59:59.999Z')

/** Whether RFC 3339 can write this instant, and PostgreSQL store it. */
export const isInRange = (at: number) => at >= EARLIEST && at <= LATEST
