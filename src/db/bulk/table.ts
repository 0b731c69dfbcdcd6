import { compile } from '../compile.js'
import { type Column, columnsOf, snakeCase } from '../entities/column.js'
import { errorCode } from '../errors.js'
import type { Bound, Transaction } from '../sql.js'
import { binaryArray, binaryValue } from './binary-array.js'

interface BatchColumn<Row> extends Column<Row> {
  index: number
  valuesIn(rows: readonly Row[]): unknown[]
}

/** Makes a statement from the query that gives its rows. */
type TextFor = (source: string) => string

const PREPARED_SHAPES = 64
/** Smaller batches would make too many shapes of statement. */
const LARGE = 200

/** Most columns are null. V8 compares with that in place, and calls a function for any other value that may be null. */
const differsIn = (name: string) => `(row.${name} === null ? other.${name} !== null : row.${name} !== other.${name})`

/** A guarded write found a row changed, or gone. */
export const isStaleWrite = (error: unknown) => errorCode(error) === 'PU001'

/** Reads and writes an entity's rows as plain objects, many in one statement: MikroORM's flush is too slow to fire with. */
export class Table<Row extends object> {
  readonly name: string
  readonly columns: BatchColumn<Row>[]
  readonly differs: (row: Row, before: Row) => boolean
  /** Leaves out any property that is no column. */
  readonly copy: (row: Row) => Row
  /** For each column, whether any row differs in it from its twin in `others`, or else from the first row. */
  private readonly compare: (rows: readonly Row[], others?: readonly Row[]) => boolean[]
  /** By the columns that they write. */
  private readonly texts = new Map<string, string>()

  constructor(entity: new () => Row, name = snakeCase(entity.name)) {
    this.name = name
    this.columns = columnsOf(entity).map((column, index) => ({
      ...column,
      index,
      valuesIn: compile(`(rows) => rows.map((row) => row.${column.property})`),
    }))
    const properties = this.columns.map(({ property }) => property)
    this.differs = compile(`(row, other) => ${properties.map(differsIn).join(' || ')}`)
    this.compare = compile(`(rows, others) => {
      let ${properties.map((_, at) => `d${at} = false`).join(', ')}
      for (let at = 0; at < rows.length; at++) {
        const row = rows[at], other = others ? others[at] : rows[0]
        ${properties.map((name, at) => `d${at} ||= ${differsIn(name)}`).join('; ')}
      }
      return [${properties.map((_, at) => `d${at}`).join(', ')}]
    }`)
    this.copy = compile(`(row) => ({ ${properties.map((name) => `${name}: row.${name}`).join(', ')} })`)
  }

  /** A select list that gives rows in the entity's shape. */
  select(alias: string, expressions: Partial<Record<keyof Row, string>> = {}): string {
    return this.columns
      .map(({ name, property }) => `${expressions[property] ?? `${alias}.${name}`} as "${property}"`)
      .join(', ')
  }

  /** The rows are written with the transaction's next statement. */
  insert(tx: Pick<Transaction, 'defer'>, rows: readonly Row[]): void {
    if (rows.length === 0) return
    const varies = this.compare(rows)
    const columns = this.columns.filter(({ index, property }) => varies[index] || rows[0]![property] != null)
    const text = (source: string) =>
      `insert into ${this.name} (${columns.map(({ name }) => name).join(', ')}) ${source}`
    tx.defer(this.bind('+', columns, rows, text, varies))
  }

  /**
   * Writes the columns in which any row differs from its twin in `before`, in the rows' order, with the transaction's
   * next statement. With `guard`, that fails unless each row's stored value of that counter is one below its new one.
   */
  update(tx: Pick<Transaction, 'defer'>, rows: readonly Row[], before: readonly Row[], guard?: string): void {
    const changed = this.changedIn(rows, before)
    if (changed.length === 0) return
    const assignments = changed.map(({ name }) => `${name} = v.${name}`).join(', ')
    const text = (source: string) => {
      const update = `update ${this.name} t set ${assignments} from (${source}) v where ${this.matching(guard)}`
      return guard ? `with written as (${update} returning 1) ${this.checkCount()}` : update
    }
    tx.defer(this.bind(guard ? '!' : '=', [...this.keys, ...changed], rows, text))
  }

  /** As `update` with a guard, but the rows leave this table for another, which takes the columns that both have. */
  move<Other extends object>(
    tx: Pick<Transaction, 'defer'>,
    rows: readonly Row[],
    before: readonly Row[],
    guard: string,
    into: Table<Other>,
  ): void {
    if (rows.length === 0) return
    const kept = this.columns.filter(({ name }) => into.columns.some((column) => column.name === name))
    const changed = this.changedIn(rows, before).filter((column) => kept.includes(column) || column.name === guard)
    const values = kept.map((column) => `${changed.includes(column) ? 'v' : 't'}.${column.name}`)
    const text = (source: string) => `with gone as (
        delete from ${this.name} t using (${source}) v where ${this.matching(guard)} returning ${values.join(', ')}
      ), written as (
        insert into ${into.name} (${kept.map(({ name }) => name).join(', ')}) select * from gone returning 1
      ) ${this.checkCount()}`
    tx.defer(this.bind('>', [...this.keys, ...changed], rows, text))
  }

  private get keys(): BatchColumn<Row>[] {
    return this.columns.filter((column) => column.primary)
  }

  private changedIn(rows: readonly Row[], before: readonly Row[]): BatchColumn<Row>[] {
    const differs = this.compare(rows, before)
    return this.columns.filter(({ index }) => differs[index])
  }

  /**
   * A queue's statistics often say that it is empty. With `=`, the planner would then read all of it for each batch,
   * or even for each row. This form leaves it only a lookup by key.
   */
  private matching(guard?: string): string {
    const same = this.keys.map(({ name }) => `t.${name} = any(array[v.${name}])`)
    return [...same, ...(guard ? [`t.${guard} = v.${guard} - 1`] : [])].join(' and ')
  }

  private checkCount(): string {
    return `select punctual_check_versions(count(*), cardinality($1::${this.keys[0]!.type}[])) from written`
  }

  private bind(
    kind: string,
    columns: BatchColumn<Row>[],
    rows: readonly Row[],
    textFor: TextFor,
    varies?: boolean[],
  ): Bound {
    // What all rows of a large batch have in common is sent once.
    const varying = rows.length < LARGE ? undefined : (varies ?? this.compare(rows))
    const isList = ({ primary, index }: BatchColumn<Row>) => !varying || primary || varying[index]
    const shapeOf = (some: BatchColumn<Row>[]) => some.reduce((shape, { index }) => shape + 2 ** index, 0).toString(36)
    const name = `${this.name}${kind}${shapeOf(columns)} ${shapeOf(columns.filter(isList))}`
    // The subquery hides the number of rows, for which the planner would read a whole table rather than look each up.
    const expression = (parameter: string, at: number) =>
      isList(columns[at]!) ? `unnest((select ${parameter}[]))` : parameter
    const makeText = () => textFor(selectOf(columns, expression))
    // Each prepared statement takes memory on each connection, so only the first shapes get one.
    if (!this.texts.has(name) && this.texts.size < PREPARED_SHAPES) this.texts.set(name, makeText())
    const text = this.texts.get(name)
    const values = columns.map((column) =>
      isList(column)
        ? binaryArray(column.type, column.valuesIn(rows))
        : binaryValue(column.type, rows[0]![column.property]),
    )
    return text ? { name, text, values } : { text: makeText(), values }
  }
}

// In a select list, unlike in FROM, unnest does not copy each array into a table first.
const selectOf = <Row>(columns: Column<Row>[], expression: (parameter: string, at: number) => string) =>
  `select ${columns.map(({ name, type }, at) => `${expression(`$${at + 1}::${type}`, at)} as ${name}`).join(', ')}`

/** SQL for the instant that an expression gives in milliseconds. */
export const fromMillis = (expression: string) => `to_timestamp(${expression}::float8 / 1000)`
