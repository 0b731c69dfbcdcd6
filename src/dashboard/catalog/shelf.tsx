import { BookOpen, Plus, Trash2 } from 'lucide-react'
import type { TypedDocument } from '../../client/index.js'
import { useCaller } from '../data/caller.js'
import { useLive } from '../data/live.js'
import { ask } from '../forms/ask.js'
import type { Field } from '../forms/fields.js'
import type { Save } from '../forms/form.js'
import { attempt } from '../ui/action.js'
import { useAddress } from '../ui/address.js'
import { SearchBox } from '../ui/filters.js'
import { Menu, type MenuItem } from '../ui/menu.js'
import { Card, Empty, Loaded } from '../ui/page.js'
import { type Column, Pager, Table } from '../ui/table.js'

const PAGE = 50

interface ShelfProps<Row, Input> {
  noun: string
  /** The mutation that saves one. */
  operation: string
  about: string
  document: TypedDocument<{ rows: Row[] }, Record<string, never>>
  keyOf: (row: Row) => string
  columns: (all: Map<string, Row>) => Column<Row>[]
  /** The first is the one that names a row. */
  fields: [Field, ...Field[]]
  blank?: object
  /** Whether it cannot be changed here. */
  isFixed?: (row: Row) => boolean
  /** It may give a promise. */
  inputOf: (row: Row) => unknown
  /** A new one, or the changes to one that is `stored`. */
  save: (input: Input, stored?: Row) => ReturnType<Save<Input>>
  remove?: (row: Row) => Promise<unknown>
  /** What else its menu offers. */
  itemsOf?: (row: Row) => MenuItem[]
}

/** One kind of thing in the catalog: its list, and the form that saves one. */
export function Shelf<Row, Input>({
  noun,
  operation,
  isFixed,
  about,
  document,
  keyOf,
  columns,
  fields,
  blank,
  inputOf,
  save,
  remove,
  itemsOf,
}: ShelfProps<Row, Input>) {
  const live = useLive(document, {})
  const maySave = useCaller().may(operation)
  const address = useAddress()
  const search = address.get('search')?.trim().toLowerCase() ?? ''
  const start = Number(address.get('after')) || 0
  const all = live.data?.rows ?? []
  const rows = all.filter((row) => keyOf(row).toLowerCase().includes(search))
  const [key, ...rest] = fields

  const create = () =>
    ask<Input>({ title: `New ${noun}`, fields, initial: blank, button: 'Save', save: (input) => save(input) })
  const edit = async (row: Row) =>
    ask<Input>({
      title: `Edit ${keyOf(row)}`,
      fields: [{ ...key, fixed: true }, ...rest],
      stored: (await inputOf(row)) as object,
      button: 'Save',
      save: (changes) => save({ ...changes, [key.name]: keyOf(row) }, row),
    })
  const askToDelete = (row: Row) =>
    ask({
      title: `Delete ${keyOf(row)}?`,
      about: 'This cannot be undone. It is refused while something uses it.',
      button: 'Delete',
      danger: true,
      save: async () => void (await remove!(row)),
    })
  const editing: Column<Row> = {
    title: 'Edit',
    kind: 'end',
    cell: (row) =>
      !isFixed?.(row) && (
        <button className="button" aria-label={`Edit ${keyOf(row)}`} onClick={() => attempt(() => edit(row))}>
          Edit
        </button>
      ),
  }
  const more: Column<Row> = {
    title: 'Actions',
    kind: 'end',
    cell: (row) => (
      <Menu
        label={`Actions for ${keyOf(row)}`}
        items={[
          ...(itemsOf?.(row) ?? []),
          { title: 'Delete…', Icon: Trash2, act: () => askToDelete(row), danger: true },
        ]}
      />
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
        {maySave && (
          <button className="button primary last" onClick={create}>
            <Plus /> New {noun}
          </button>
        )}
      </div>
      <Card>
        <Loaded live={live}>
          {() => (
            <>
              <Table
                label={`${noun}s`}
                rows={rows.slice(start, start + PAGE)}
                keyOf={keyOf}
                columns={[
                  ...columns(new Map(all.map((row) => [keyOf(row), row]))),
                  maySave && editing,
                  maySave && remove !== undefined && more,
                ]}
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
