// A form is a list of fields, each named by its path in the API's input. So an input becomes a form and back, and a
// refusal finds its field, with no code for any one form.
import { type FieldValues, get, set } from 'react-hook-form'
import { PunctualError } from '../../client/index.js'
import { parseRefusingLongNumbers } from '../../model/json-text.js'
import { instantOf, wallTimeOf } from '../data/zones.js'

export type Values = FieldValues

export interface Field {
  name: string
  label: string
  /** `list` is typed with commas, and `lines` one to a line. `rules` is a list that its control edits as it is. */
  kind?: 'text' | 'code' | 'prose' | 'number' | 'json' | 'list' | 'lines' | 'time' | 'check' | 'rules'
  required?: boolean
  hint?: string
  placeholder?: string
  /** Titles by value. The value '' stands for the default. */
  choices?: Record<string, string>
  suggestions?: string[]
  /** It shares its line with another. */
  half?: boolean
  fixed?: boolean
}

export interface Fault {
  /** Dotted, as a field's name. */
  path: string
  message: string
}

export class FormFaults extends Error {
  constructor(readonly faults: Fault[]) {
    super(faults.map(({ message }) => message).join('\n'))
  }
}

function valueOf({ kind }: Field, stored: unknown, zone: string): unknown {
  if (kind === 'check') return stored === true
  if (kind === 'rules') return stored ?? []
  if (stored == null) return ''
  if (kind === 'json') return JSON.stringify(stored, null, 2)
  if (kind === 'time') return wallTimeOf(stored as string, zone)
  if (kind === 'list' || kind === 'lines') return (stored as string[]).join(kind === 'list' ? ', ' : '\n')
  return String(stored)
}

export function toValues(fields: Field[], input: object, zone: string): Values {
  const values = {}
  for (const field of fields) set(values, field.name, valueOf(field, get(input, field.name), zone))
  return values
}

/** Null for a field that was left empty. */
function read({ kind, required }: Field, value: unknown, zone: string): unknown {
  if (kind === 'check') return value === true
  if (kind === 'rules') return (value as unknown[] | undefined)?.length ? value : null
  const text = String(value ?? '').trim()
  if (text === '' && required) throw new Error('Fill this in.')
  if (text === '') return null
  switch (kind) {
    case 'prose':
      return value
    case 'number':
      if (!/^-?\d+(\.\d+)?$/.test(text)) throw new Error('Give a number, such as 3.')
      return Number(text)
    case 'json':
      try {
        return parseRefusingLongNumbers(text)
      } catch (error) {
        if (error instanceof RangeError) throw error
        throw new Error(`This is not JSON. ${(error as Error).message}.`, { cause: error })
      }
    case 'time':
      try {
        return instantOf(text, zone)
      } catch (error) {
        throw new Error(`This cannot be read as a time in "${zone}". Check the date and the time zone.`, {
          cause: error,
        })
      }
    case 'list':
    case 'lines':
      return text
        .split(kind === 'list' ? ',' : '\n')
        .map((item) => item.trim())
        .filter(Boolean)
    default:
      return text
  }
}

/** An empty field is null at the top, which resets it, and is left out further down, where inputs are replaced whole. */
export function toInput(fields: Field[], values: Values, zone: string): Values {
  const input: Values = {}
  const faults: Fault[] = []
  for (const field of fields) {
    try {
      const value = read(field, get(values, field.name), zone)
      if (value !== null) set(input, field.name, value)
    } catch (error) {
      faults.push({ path: field.name, message: (error as Error).message })
    }
  }
  if (faults.length > 0) throw new FormFaults(faults)
  for (const { name } of fields) input[name.split('.')[0]!] ??= null
  return input
}

/** What went wrong and where, whether the form, the schema or a rule refused it. */
export function faultsOf(error: unknown): Fault[] {
  if (error instanceof FormFaults) return error.faults
  const refusals = error instanceof PunctualError ? error.userErrors : []
  if (refusals.length === 0) return [{ path: '', message: (error as Error).message }]
  // Beside its field, a message need not name the variable.
  return refusals.map(({ field, message }) => ({
    path: field?.join('.') ?? '',
    message: message.replace(/^Variable "[^"]+": /, ''),
  }))
}

/** The field that holds the path, or else the first that lies inside it. */
export function fieldAt(fields: Field[], path: string): Field | undefined {
  const holds = (outer: string, inner: string) => `${inner}.`.startsWith(`${outer}.`)
  const paths = [path, path.replace(/^input\./, '')]
  return (
    fields.find(({ name }) => paths.some((each) => holds(name, each))) ??
    fields.find(({ name }) => paths.some((each) => holds(each, name)))
  )
}
