import { Type } from '@mikro-orm/core'
import { formatTimestamp, parseTimestamp } from '../driver/timestamp-text.js'

type Instant = number | null | undefined
type Stored = string | number | null | undefined

/** An instant: epoch milliseconds in an entity and in a where clause, `timestamptz(3)` in the table. */
export class InstantType extends Type<Instant, Stored> {
  override convertToDatabaseValue(value: Instant): Stored {
    return typeof value === 'number' ? formatTimestamp(value) : value
  }

  override convertToJSValue(value: Stored): Instant {
    if (typeof value !== 'string') return value
    // MikroORM also passes back what convertToDatabaseValue made.
    return value.endsWith('Z') ? Date.parse(value) : parseTimestamp(value)
  }

  override getColumnType(): string {
    return 'timestamptz(3)'
  }

  override compareAsType(): string {
    return 'string'
  }

  override get runtimeType(): string {
    return 'number'
  }
}
