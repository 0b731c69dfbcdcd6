import { useId } from 'react'
import { get, useFormContext, useFormState } from 'react-hook-form'
import type { Field } from './fields.js'

const MONOSPACED: Field['kind'][] = ['code', 'json', 'lines']
const MULTILINE: Field['kind'][] = ['prose', 'json', 'lines']

export function useFieldError(name: string): string | undefined {
  const error = get(useFormState().errors, name) as { message?: string } | undefined
  return error?.message
}

/** `problem` is one that was found while typing, before anything was sent. */
export function Control({ field, problem }: { field: Field; problem?: string }) {
  const { name, label, kind, required, hint, placeholder, choices, suggestions, half, fixed } = field
  const id = useId()
  const { register } = useFormContext()
  const error = useFieldError(name) ?? problem
  const common = {
    id,
    ...register(name),
    'aria-invalid': error !== undefined,
    'aria-required': kind === 'check' ? undefined : required,
    'aria-describedby': (error ?? hint) ? `${id}-about` : undefined,
  }
  const typed = {
    ...common,
    placeholder,
    readOnly: fixed,
    spellCheck: kind === 'prose',
    autoComplete: 'off',
    autoCapitalize: 'off',
    className: MONOSPACED.includes(kind) ? 'mono' : undefined,
  }

  function control() {
    if (kind === 'check') return <input type="checkbox" {...common} />
    if (kind === 'time') return <input type="datetime-local" step={1} max="9999-12-31T23:59:59" {...typed} />
    if (MULTILINE.includes(kind)) return <textarea rows={2} {...typed} />
    if (!choices)
      return (
        <input inputMode={kind === 'number' ? 'decimal' : undefined} list={suggestions && `${id}-list`} {...typed} />
      )
    return (
      <select {...common}>
        {Object.entries(choices).map(([value, title]) => (
          <option key={value} value={value}>
            {title}
          </option>
        ))}
      </select>
    )
  }

  return (
    <div className={`field ${kind === 'check' ? 'check' : ''} ${half ? 'half' : ''}`}>
      <label className="label" htmlFor={id}>
        {label}
      </label>
      {control()}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
      {(error ?? hint) && (
        <p id={`${id}-about`} className={error ? 'error' : 'hint'}>
          {error ?? hint}
        </p>
      )}
    </div>
  )
}

export const Controls = ({ fields, problems }: { fields: Field[]; problems?: Record<string, string> }) => (
  <div className="fields">
    {fields.map((field) => (
      <Control key={field.name} field={field} problem={problems?.[field.name]} />
    ))}
  </div>
)
