import type { Sql } from './database.js'
import { type Column, columnsOf, snakeCase, type SqlType } from './entities/column.js'

/** Reads and writes an entity's rows as plain objects, many in one statement: MikroORM's flush is too slow to fire with. */
export class Table<Row extends object> {
  readonly name: string
  readonly columns: Column<Row>[]

  constructor(entity: new () => Row) {
    this.name = snakeCase(entity.name)
    this.columns = columnsOf(entity)
  }

  /** A select list that gives rows in the entity's shape. */
  select(alias: string): string {
    return this.columns.map(({ name, property }) => `${alias}.${name} as "${property}"`).join(', ')
  }

  async insert(sql: Sql, rows: readonly Row[]): Promise<void> {
    if (rows.length === 0) return
    const columns = this.columns.filter(({ property }) => rows.some((row) => row[property] != null))
    const text = `insert into ${this.name} (${names(columns)}) select ${columns.map(decoded).join(', ')} from ${unnest(columns)}`
    const shape = this.columns.map((column) => (columns.includes(column) ? 1 : 0)).join('')
    await sql.query({ name: `${this.name}+${parseInt(shape, 2).toString(36)}`, text }, arrays(columns, rows))
  }

  /**
   * Writes the columns in which any row differs from its counterpart in `before`, and returns how many rows it found.
   * With `guard`, it finds only the rows whose stored value of that counter is one below the new one.
   */
  async update(sql: Sql, rows: readonly Row[], before: readonly Row[], guard?: string): Promise<number> {
    const changed = this.columns.filter(({ property }) =>
      rows.some((row, index) => row[property] !== before[index]![property]),
    )
    if (changed.length === 0) return rows.length
    const keys = this.columns.filter((column) => column.primary)
    const matches = keys.map(({ name }) => `t.${name} = v.${name}`)
    if (guard) matches.push(`t.${guard} = v.${guard} - 1`)
    const columns = [...keys, ...changed]
    // Not prepared: a plan that was made while the table was small would go on scanning all of it.
    const [result] = await sql.query<{ count: number }>(
      `with written as (
         update ${this.name} t set ${changed.map((column) => `${column.name} = ${decoded(column)}`).join(', ')}
         from ${unnest(columns)} where ${matches.join(' and ')} returning 1
       ) select count(*) from written`,
      arrays(columns, rows),
    )
    return result!.count
  }
}

const names = <Row>(columns: Column<Row>[]) => columns.map(({ name }) => name).join(', ')

const sentAs = (type: SqlType) => (type === 'timestamptz' ? 'bigint' : type)

const decoded = <Row>({ name, type }: Column<Row>) => (type === 'timestamptz' ? fromMillis(`v.${name}`) : `v.${name}`)

const unnest = <Row>(columns: Column<Row>[]) =>
  `unnest(${columns.map(({ type }, index) => `$${index + 1}::${sentAs(type)}[]`).join(', ')}) v(${names(columns)})`

const arrays = <Row>(columns: Column<Row>[], rows: readonly Row[]) =>
  columns.map(({ property, type }) => {
    const values = rows.map((row) => row[property])
    if (type === 'text') return values
    if (type === 'json' || type === 'jsonb')
      return values.map((value) => (value == null ? null : JSON.stringify(value)))
    // Numbers, booleans and ids need no quoting, which pg would do value by value.
    return `{${values.map((value) => value ?? 'NULL').join(',')}}`
  })

/** SQL for the instant that an expression gives in milliseconds. */
export const fromMillis = (expression: string) => `to_timestamp(${expression}::float8 / 1000)`
