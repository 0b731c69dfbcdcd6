import { type ComponentProps, useId, useRef } from 'react'
import { useController, useFormContext } from 'react-hook-form'
import { isZone, wallTimeOf } from '../data/zones.js'
import { type Field, isInstant } from './fields.js'
import { FileChooser } from './file-chooser.js'
import { useSetting } from './setting.js'

const MONOSPACED: Field['kind'][] = ['code', 'json', 'lines', 'file']
const MULTILINE: Field['kind'][] = ['prose', 'json', 'lines', 'file']
const KEYBOARDS = { count: 'numeric', number: 'decimal' } as const

/** A field's problem, or else its hint. */
export function Remark({ id, name, hint }: { id?: string; name: string; hint?: string }) {
  const problem = useSetting().problems[name]
  if (!(problem ?? hint)) return null
  return (
    <p id={id} className={problem ? 'error' : 'hint'}>
      {problem ?? hint}
    </p>
  )
}

function TimeInput({ name, ...rest }: ComponentProps<'input'> & { name: string }) {
  const { field } = useController({ name })
  const { zone } = useSetting()
  // A zone that is being typed is for a while no zone.
  const known = useRef('UTC')
  if (isZone(zone)) known.current = zone
  const value = field.value as string
  const shown = isInstant(value) ? wallTimeOf(value, known.current) : value
  return <input type="datetime-local" step={1} max="9999-12-31T23:59:59" {...rest} {...field} value={shown} />
}

function Ticks({ field: { name, label, choices, hint } }: { field: Field }) {
  const { field } = useController({ name })
  const id = useId()
  const ticked = field.value as string[]
  const toggle = (value: string) =>
    field.onChange(ticked.includes(value) ? ticked.filter((each) => each !== value) : [...ticked, value])
  return (
    <fieldset className="field" name={name} tabIndex={-1} aria-describedby={id}>
      <legend className="label">{label}</legend>
      <div className="ticks">
        {Object.entries(choices!).map(([value, title]) => (
          <label key={value}>
            <input type="checkbox" name={name} checked={ticked.includes(value)} onChange={() => toggle(value)} />{' '}
            {title}
          </label>
        ))}
      </div>
      <Remark id={id} name={name} hint={hint} />
    </fieldset>
  )
}

/** The field has its whole name. */
export function Control({ field, required }: { field: Field; required?: boolean }) {
  const { name, label, kind, hint, placeholder, choices, suggestions, half, fixed } = field
  const id = useId()
  const { register } = useFormContext()
  const { problems, zone, namesZone } = useSetting()
  if (kind === 'set') return <Ticks field={field} />
  const common = {
    id,
    'aria-invalid': name in problems,
    'aria-required': kind === 'check' ? undefined : required,
    'aria-describedby': (problems[name] ?? hint) ? `${id}-about` : undefined,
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
    if (kind === 'check') return <input type="checkbox" {...common} {...register(name)} />
    if (kind === 'time') return <TimeInput {...typed} name={name} />
    if (MULTILINE.includes(kind)) return <textarea rows={2} {...typed} {...register(name)} />
    if (!choices) {
      const inputMode = KEYBOARDS[kind as keyof typeof KEYBOARDS]
      return <input inputMode={inputMode} list={suggestions && `${id}-list`} {...typed} {...register(name)} />
    }
    return (
      <select {...common} {...register(name)}>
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
        {kind === 'time' && namesZone ? `${label} (${zone})` : label}
      </label>
      {kind === 'file' && <FileChooser name={name} label={label} />}
      {control()}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
      <Remark id={`${id}-about`} name={name} hint={hint} />
    </div>
  )
}
