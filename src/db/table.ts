import { binaryArray, binaryValue } from './binary-array.js'
import { type Column, columnsOf, snakeCase } from './entities/column.js'
import type { Bound, Transaction } from './sql.js'

/** A column with its own compiled loops: one loop for all columns would look each property up by name, row by row. */
interface BatchColumn<Row> extends Column<Row> {
  index: number
  valuesIn(rows: readonly Row[]): unknown[]
  isSetIn(rows: readonly Row[]): boolean
  variesIn(rows: readonly Row[]): boolean
  differsIn(rows: readonly Row[], before: readonly Row[]): boolean
}

/** Makes a statement from the query that gives its rows. */
type TextFor = (source: string) => string

const PREPARED_SHAPES = 64
/** From this many rows on, planning a statement costs less than repeating in each row what all have in common. */
const LARGE = 200

const compile = <Compiled>(source: string) => (new Function(`return ${source}`) as () => Compiled)()

/** Reads and writes an entity's rows as plain objects, many in one statement: MikroORM's flush is too slow to fire with. */
export class Table<Row extends object> {
  readonly name: string
  readonly columns: BatchColumn<Row>[]
  readonly differs: (row: Row, before: Row) => boolean
  /** Leaves out any property that is no column. */
  readonly copy: (row: Row) => Row
  /** By the columns that they write. */
  private readonly texts = new Map<string, string>()

  constructor(entity: new () => Row) {
    this.name = snakeCase(entity.name)
    this.columns = columnsOf(entity).map((column, index) => ({
      ...column,
      index,
      valuesIn: compile(`(rows) => rows.map((row) => row.${column.property})`),
      isSetIn: compile(`(rows) => rows.some((row) => row.${column.property} != null)`),
      variesIn: compile(`(rows) => rows.some((row) => row.${column.property} !== rows[0].${column.property})`),
      differsIn: compile(
        `(rows, old) => rows.some((row, at) => row.${column.property} !== old[at].${column.property})`,
      ),
    }))
    const properties = this.columns.map(({ property }) => property)
    this.differs = compile(`(row, old) => ${properties.map((name) => `row.${name} !== old.${name}`).join(' || ')}`)
    this.copy = compile(`(row) => ({ ${properties.map((name) => `${name}: row.${name}`).join(', ')} })`)
  }

  /** A select list that gives rows in the entity's shape. */
  select(alias: string): string {
    return this.columns.map(({ name, property }) => `${alias}.${name} as "${property}"`).join(', ')
  }

  /** The rows are written with the transaction's next statement. */
  insert(tx: Pick<Transaction, 'defer'>, rows: readonly Row[]): void {
    if (rows.length === 0) return
    const columns = this.columns.filter((column) => column.isSetIn(rows))
    const text = (source: string) => `insert into ${this.name} (${columns.map(({ name }) => name).join(', ')}) ${source}`
    tx.defer(this.bind('+', columns, rows, text))
  }

  /**
   * Writes the columns in which any row differs from its twin in `before`, in the rows' order, with the transaction's
   * next statement. That fails, on the column `guard`, unless each row's stored value of that counter is one below its
   * new one.
   */
  update(tx: Pick<Transaction, 'defer'>, rows: readonly Row[], before: readonly Row[], guard?: string): void {
    const changed = this.columns.filter((column) => column.differsIn(rows, before))
    if (changed.length === 0) return
    const keys = this.columns.filter((column) => column.primary)
    const assign = ({ name }: Column<Row>) =>
      `${name} = ${name === guard ? `case t.${name} when v.${name} - 1 then v.${name} end` : `v.${name}`}`
    const text = (source: string) => `update ${this.name} t set ${changed.map(assign).join(', ')} from (${source}) v
      where ${keys.map(({ name }) => `t.${name} = v.${name}`).join(' and ')}`
    tx.defer(this.bind(guard ? '!' : '=', [...keys, ...changed], rows, text))
  }

  private bind(kind: string, columns: BatchColumn<Row>[], rows: readonly Row[], textFor: TextFor): Bound {
    if (rows.length >= LARGE) return bindLarge(columns, rows, textFor)
    const name = this.name + kind + columns.reduce((shape, { index }) => shape + 2 ** index, 0).toString(36)
    const makeText = () => textFor(selectOf(columns, (parameter) => `unnest(${parameter}[])`))
    // Each prepared statement takes memory on each connection, so only the first shapes get one.
    if (!this.texts.has(name) && this.texts.size < PREPARED_SHAPES) this.texts.set(name, makeText())
    const text = this.texts.get(name)
    const values = columns.map((column) => binaryArray(column.type, column.valuesIn(rows)))
    return text ? { name, text, values } : { text: makeText(), values }
  }
}

function bindLarge<Row>(columns: BatchColumn<Row>[], rows: readonly Row[], textFor: TextFor): Bound {
  const varies = columns.map((column) => column.primary || column.variesIn(rows))
  return {
    // The subquery hides the number of rows, for which the planner would read a whole table rather than look each up.
    text: textFor(selectOf(columns, (parameter, at) => (varies[at] ? `unnest((select ${parameter}[]))` : parameter))),
    values: columns.map((column, at) =>
      varies[at]
        ? binaryArray(column.type, column.valuesIn(rows))
        : binaryValue(column.type, rows[0]![column.property]),
    ),
  }
}

// In a select list, unlike in FROM, unnest does not copy each array into a table first.
const selectOf = <Row>(columns: Column<Row>[], expression: (parameter: string, at: number) => string) =>
  `select ${columns.map(({ name, type }, at) => `${expression(`$${at + 1}::${type}`, at)} as ${name}`).join(', ')}`

/** SQL for the instant that an expression gives in milliseconds. */
export const fromMillis = (expression: string) => `to_timestamp(${expression}::float8 / 1000)`
