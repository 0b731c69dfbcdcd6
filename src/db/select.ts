import type { Sql } from './database.js'

/** Adds a parameter to a statement, and gives its placeholder. */
export type Bind = (value: unknown) => string

/** Runs a statement whose text depends on the caller and the filter. Values reach it only through `bind`. */
export function select<Row>(sql: Sql, build: (bind: Bind) => string): Promise<Row[]> {
  const values: unknown[] = []
  const text = build((value) => `$${values.push(value)}`)
  return sql.query<Row>(text, values)
}

export async function count(sql: Sql, from: (bind: Bind) => string): Promise<number> {
  const [row] = await select<{ count: number }>(sql, (bind) => `select count(*) ${from(bind)}`)
  return row!.count
}

/** The conditions that apply, joined by AND. */
export const allOf = (...conditions: (string | false | null | undefined)[]) =>
  conditions.filter(Boolean).join(' and ') || 'true'

/** A path column is the node's own or one below it. A range, because an index serves that and no text is a wildcard. */
export function underSql(column: string, path: string, bind: Bind): string {
  const [self, below] = [bind(path), bind(`${path}/`)]
  // '0' is the character after '/'. Siblings like "web-2" and "web.old" sort between "web" and "web/".
  return `${column} >= ${self} and ${column} < ${bind(`${path}0`)} and (${column} = ${self} or ${column} > ${below})`
}
