import { BookOpen, Plus } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TypedDocument } from '../../client/index.js'
import { useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import { type Field, FormFaults } from '../forms/fields.js'
import { useAddress } from '../ui/address.js'
import { SearchBox } from '../ui/filters.js'
import { Card, Empty, Loaded } from '../ui/page.js'
import { type Column, Pager, Table } from '../ui/table.js'

const PAGE = 50

interface ShelfProps<Row, Input> {
  noun: string
  about: string
  document: TypedDocument<{ rows: Row[] }, Record<string, never>>
  keyOf: (row: Row) => string
  columns: Column<Row>[]
  /** The first is the one that names a row. */
  fields: [Field, ...Field[]]
  blank?: object
  /** Null for a row that cannot be changed here. */
  inputOf: (row: Row) => unknown
  save: (input: Input) => Promise<ReactNode | void>
}

/** One kind of thing in the catalog: its list, and the form that saves one. */
export function Shelf<Row, Input>({
  noun,
  about,
  document,
  keyOf,
  columns,
  fields,
  blank,
  inputOf,
  save,
}: ShelfProps<Row, Input>) {
  const live = useLive(document, {})
  const address = useAddress()
  const search = address.get('search')?.trim().toLowerCase() ?? ''
  const start = Number(address.get('after')) || 0
  const all = live.data?.rows ?? []
  const rows = all.filter((row) => keyOf(row).toLowerCase().includes(search))
  const [key, ...rest] = fields

  // Saving under a name that is taken would replace what has it.
  function saveNew(input: Input) {
    if (!all.some((row) => keyOf(row) === (input as Record<string, unknown>)[key.name])) return save(input)
    throw new FormFaults([
      { path: key.name, message: `This ${noun} exists already. Edit it, or give another ${key.name}.` },
    ])
  }
  const create = () => ask({ title: `New ${noun}`, fields, initial: blank, button: 'Save', save: saveNew })
  const edit = (row: Row) =>
    ask({
      title: `Edit ${keyOf(row)}`,
      fields: [{ ...key, fixed: true }, ...rest],
      initial: inputOf(row)!,
      button: 'Save',
      save,
    })
  const editing: Column<Row> = {
    title: 'Edit',
    kind: 'end',
    cell: (row) =>
      inputOf(row) !== null && (
        <button className="button" aria-label={`Edit ${keyOf(row)}`} onClick={() => edit(row)}>
          Edit
        </button>
      ),
  }
  const empty = (
    <Empty Icon={BookOpen} title={search ? `No ${noun} matches` : `No ${noun}s yet`}>
      <p>{about}</p>
    </Empty>
  )
  return (
    <>
      <div className="filters">
        <SearchBox label={`Search ${noun}s`} />
        <button className="button primary last" onClick={create}>
          <Plus /> New {noun}
        </button>
      </div>
      <Card>
        <Loaded live={live}>
          {() => (
            <>
              <Table
                label={`${noun}s`}
                rows={rows.slice(start, start + PAGE)}
                keyOf={keyOf}
                columns={[...columns, editing]}
                empty={empty}
              />
              <Pager pageInfo={{ hasNextPage: start + PAGE < rows.length, endCursor: String(start + PAGE) }} />
            </>
          )}
        </Loaded>
      </Card>
    </>
  )
}
