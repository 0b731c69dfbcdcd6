import { ArrowUp, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useId, useState } from 'react'
import { useFieldArray, useWatch } from 'react-hook-form'
import { numberText } from '../ui/words.js'
import { Control, Remark } from './control.js'
import { type Field, holds, isRequired, shownOf, toValues, type Values } from './fields.js'
import { useSetting } from './setting.js'

/** A calendar may have thousands of periods. */
const ROWS_AT_ONCE = 200

function useHasProblem(names: string[]): boolean {
  return Object.keys(useSetting().refusals).some((path) => names.some((name) => holds(name, path)))
}

interface FoldProps {
  title: ReactNode
  /** Of the fields inside, whose problem opens it. */
  names: string[]
  startsOpen?: boolean
  children: ReactNode
}

/** What is inside is first drawn when it opens, since a workflow may have 200 steps of 30 fields. */
function Fold({ title, names, startsOpen = false, children }: FoldProps) {
  const { refusals } = useSetting()
  const hasProblem = useHasProblem(names)
  const [state, setState] = useState({ isOpen: startsOpen, isDrawn: startsOpen, refusals: {} })
  if (hasProblem && state.refusals !== refusals) setState({ isOpen: true, isDrawn: true, refusals })
  return (
    <details
      className="fold"
      open={state.isOpen}
      onToggle={({ currentTarget: { open } }) =>
        setState((was) => ({ ...was, isOpen: open, isDrawn: was.isDrawn || open }))
      }
    >
      <summary>{title}</summary>
      {state.isDrawn && children}
    </details>
  )
}

const RowTitle = ({ name, titleOf }: { name: string; titleOf: (row: Values) => string }) =>
  titleOf((useWatch({ name }) ?? {}) as Values)

function Rows({ field: { name, label, hint, rows } }: { field: Field }) {
  const { noun, fields, titleOf } = rows!
  const list = useFieldArray({ name })
  const { clearProblems } = useSetting()
  const id = useId()
  const [stored] = useState(new Set(list.fields.map((row) => row.id)))
  const [most, setMost] = useState(ROWS_AT_ONCE)
  const hidden = useHasProblem([name]) ? 0 : Math.max(0, list.fields.length - most)
  const change = (act: () => void) => () => (clearProblems(), act())

  function add() {
    setMost(Infinity)
    list.append(toValues(fields, {}), { focusName: `${name}.${list.fields.length}.${fields[0]!.name}` })
  }
  function remove(index: number) {
    list.remove(index)
    document.getElementById(`${id}-add`)?.focus()
  }

  return (
    <fieldset className="field rows" name={name} tabIndex={-1} aria-describedby={id}>
      <legend className="label">{label}</legend>
      {list.fields.slice(0, list.fields.length - hidden).map((row, index) => {
        const [prefix, title] = [`${name}.${index}`, `${noun} ${index + 1}`]
        const controls = <Controls fields={fields} within={prefix} />
        return (
          <div key={row.id} className="form-row" role="group" aria-label={title}>
            {titleOf ? (
              <Fold
                title={<RowTitle name={prefix} titleOf={titleOf} />}
                names={[prefix]}
                startsOpen={!stored.has(row.id)}
              >
                {controls}
              </Fold>
            ) : (
              controls
            )}
            <div className="row-buttons">
              {/* The first keeps its button, or the step that is moved there would lose the focus. */}
              {titleOf && (
                <button
                  type="button"
                  className="button icon plain"
                  aria-label={`Move ${title} up`}
                  aria-disabled={index === 0}
                  onClick={index === 0 ? undefined : change(() => list.swap(index, index - 1))}
                >
                  <ArrowUp />
                </button>
              )}
              <button
                type="button"
                className="button icon plain"
                aria-label={`Remove ${title}`}
                onClick={change(() => remove(index))}
              >
                <Trash2 />
              </button>
            </div>
          </div>
        )
      })}
      <div className="row">
        {hidden > 0 && (
          <button type="button" className="button" onClick={() => setMost(most + ROWS_AT_ONCE)}>
            Show more of the other {numberText(hidden)}
          </button>
        )}
        <button id={`${id}-add`} type="button" className="button" onClick={change(add)}>
          <Plus /> Add a {noun}
        </button>
      </div>
      <Remark id={id} name={name} hint={hint} />
    </fieldset>
  )
}

/** The fields that are shown now, of the form or of the row `within` it. */
export function Controls({ fields, within }: { fields: Field[]; within?: string }) {
  const values = (useWatch({ name: within! }) ?? {}) as Values
  const shown = shownOf(fields, values).map((field) => (within ? { ...field, name: `${within}.${field.name}` } : field))
  const under = (title?: string) => shown.filter(({ section }) => section === title)
  const grid = (title?: string) => (
    <div className="fields">
      {under(title).map((field) => {
        if (field.Control) return <field.Control key={field.name} />
        if (field.rows) return <Rows key={field.name} field={field} />
        return <Control key={field.name} field={field} required={isRequired(field, values)} />
      })}
    </div>
  )
  return (
    <div className="controls">
      {grid()}
      {[...new Set(shown.flatMap(({ section }) => section ?? []))].map((title) => (
        <Fold key={title} title={title} names={under(title).map(({ name }) => name)}>
          {grid(title)}
        </Fold>
      ))}
    </div>
  )
}
