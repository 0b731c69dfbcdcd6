import { BigIntType, PrimaryKey, Property } from '@mikro-orm/core'
import { InstantType } from '../orm/instant-type.js'

const ORM_TYPES = {
  uuid: 'uuid',
  text: 'text',
  int: 'integer',
  // As in raw SQL. MikroORM would make it a BigInt.
  bigint: new BigIntType('number'),
  boolean: 'boolean',
  json: 'json',
  jsonb: 'json',
  timestamptz: InstantType,
} as const

export type SqlType = keyof typeof ORM_TYPES

export interface Column<Row> {
  property: keyof Row & string
  name: string
  type: SqlType
  primary: boolean
}

const declared = new Map<object, Column<never>[]>()

export const snakeCase = (name: string) => name.replace(/\B[A-Z]/g, (letter) => `_${letter}`).toLowerCase()

function column(type: SqlType, options: { primary?: boolean; nullable?: boolean }) {
  return (prototype: object, property: string) => {
    const { primary = false, nullable = false } = options
    const name = snakeCase(property)
    const columns = declared.get(prototype.constructor) ?? []
    declared.set(prototype.constructor, [...columns, { property, name, type, primary }])
    const columnType = type === 'timestamptz' ? 'timestamptz(3)' : type
    const mapping = {
      type: ORM_TYPES[type],
      columnType,
      fieldName: name,
      nullable,
      autoincrement: false,
      ...(type === 'bigint' && { runtimeType: 'number' }),
    }
    ;(primary ? PrimaryKey : Property)<object>(mapping)(prototype, property as never)
  }
}

// These declare a column once, both for MikroORM and for the batched statements of table.ts.
export const Key = (type: SqlType) => column(type, { primary: true })
export const Required = (type: SqlType) => column(type, {})
export const Nullable = (type: SqlType) => column(type, { nullable: true })

/** With those that it inherits, and does not declare again. */
export function columnsOf<Row>(entity: new () => Row): Column<Row>[] {
  const all = [Object.getPrototypeOf(entity) as object, entity].flatMap((each) => declared.get(each) ?? [])
  return [...new Map(all.map((column) => [column.name, column])).values()] as Column<Row>[]
}

/** For a statement in SQL: a select list that gives these properties of the entity. */
export const selectList = <Row>(entity: new () => Row, ...properties: (keyof Row & string)[]) =>
  columnsOf(entity)
    .filter(({ property }) => properties.includes(property))
    .map(({ name, property }) => `${name} as "${property}"`)
    .join(', ')
