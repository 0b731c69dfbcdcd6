import { X } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Column } from './table.js'
import { numberText } from './words.js'

export interface Selection<Row> {
  /** Only rows that are in the list now, so that nothing is done to one that cannot be seen. */
  rows: Row[]
  keep(rows: Row[]): void
  column: Column<Row>
}

/** Ticked rows of one page. `view` names the filters and the page, and another view starts with none. */
export function useSelection<Row extends { id: string }>(
  view: string,
  selectable: Row[],
  nameOf: (row: Row) => string,
): Selection<Row> {
  const [ticked, setTicked] = useState({ view, ids: new Set<string>() })
  if (ticked.view !== view) setTicked({ view, ids: new Set() })
  const rows = selectable.filter(({ id }) => ticked.ids.has(id))
  const keep = (kept: Row[]) => setTicked({ view, ids: new Set(kept.map(({ id }) => id)) })
  const isAll = rows.length > 0 && rows.length === selectable.length
  return {
    rows,
    keep,
    column: {
      title: 'Select',
      kind: 'tick',
      head: (
        <label>
          <input
            type="checkbox"
            aria-label="Select all on this page"
            checked={isAll}
            ref={(box) => void (box && (box.indeterminate = rows.length > 0 && !isAll))}
            onChange={() => keep(isAll ? [] : selectable)}
          />
        </label>
      ),
      cell: (row) =>
        selectable.includes(row) && (
          <label>
            <input
              type="checkbox"
              aria-label={`Select ${nameOf(row)}`}
              checked={rows.includes(row)}
              onChange={({ target }) => keep(target.checked ? [...rows, row] : rows.filter((other) => other !== row))}
            />
          </label>
        ),
    },
  }
}

/** It floats, so that ticking moves no row, and goes before its table, so that the keyboard need not pass every row. */
export const SelectionBar = <Row,>({ selection, children }: { selection: Selection<Row>; children: ReactNode }) =>
  selection.rows.length > 0 && (
    <div className="selection-bar" role="group" aria-label="Selection">
      <strong role="status">{numberText(selection.rows.length)} selected</strong>
      {children}
      <button className="button icon plain" aria-label="Clear the selection" onClick={() => selection.keep([])}>
        <X />
      </button>
    </div>
  )
