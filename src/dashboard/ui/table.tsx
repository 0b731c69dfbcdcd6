import { ChevronRight, ChevronsLeft } from 'lucide-react'
import { type ReactNode, useDeferredValue } from 'react'
import type { PagingFragment } from '../generated/operations.js'
import { useAddress } from './address.js'

export interface Column<Row> {
  title: string
  /** Shown in place of the title. */
  head?: ReactNode
  cell: (row: Row) => ReactNode
  /** `main` shares the spare width, `extra` is left out on a narrow screen, and `end` holds controls. */
  kind?: 'main' | 'extra' | 'main extra' | 'end' | 'start' | 'tick'
}

interface TableProps<Row> {
  label: string
  rows: Row[]
  keyOf: (row: Row) => string | number
  columns: (Column<Row> | false)[]
  empty: ReactNode
}

const FIRST_SCREEN = 15

export function Table<Row>({ label, rows, keyOf, columns: given, empty }: TableProps<Row>) {
  // The rows at the top do not wait for those below to be drawn.
  const shown = useDeferredValue(Infinity, FIRST_SCREEN)
  if (rows.length === 0) return empty
  const columns = given.filter((column) => column !== false)
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title, head, kind }) => (
            <th key={title} className={kind}>
              <span className={head || kind === 'end' || kind === 'start' ? 'unseen' : undefined}>{title}</span>
              {head}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.slice(0, shown).map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ title, kind, cell }) => (
              <td key={title} className={kind}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

/** A cell's main line, and a quieter one below it. */
export const Lines = ({ children, below }: { children: ReactNode; below?: ReactNode }) => (
  <div className="stack">
    <span className="clip">{children}</span>
    {below && (
      <small className="clip" title={typeof below === 'string' ? below : undefined}>
        {below}
      </small>
    )}
  </div>
)

export function Pager({ pageInfo }: { pageInfo: PagingFragment }) {
  const address = useAddress()
  if (!pageInfo.hasNextPage && !address.get('after')) return null
  function turn(after: string | null) {
    address.set({ after })
    scrollTo(0, 0)
  }
  return (
    <div className="pager">
      <button className="button" disabled={!address.get('after')} onClick={() => turn(null)}>
        <ChevronsLeft /> First page
      </button>
      <button className="button repeatable" disabled={!pageInfo.hasNextPage} onClick={() => turn(pageInfo.endCursor)}>
        Next page <ChevronRight />
      </button>
    </div>
  )
}
