// A form is a list of fields, each named by its path in the API's input. So an input becomes a form and back, and a
// refusal finds its field, with no code for any one form.
import type { ComponentType } from 'react'
import { type FieldValues, get, set } from 'react-hook-form'
import { parseRefusingLongNumbers } from '../../model/json-text.js'
import { instantOf } from '../data/zones.js'
import { type Fault, FormFaults } from './form-faults.js'

export type Values = FieldValues

export interface Field {
  name: string
  label: string
  /**
   * A `count` is a whole number. `list` is typed with commas, `lines` one to a line, and a `set` is ticked among
   * `choices`. `file` is a text that may come from a file.
   */
  kind?:
    'code' | 'prose' | 'file' | 'count' | 'number' | 'duration' | 'json' | 'list' | 'lines' | 'set' | 'time' | 'check'
  /** It is a list of inputs, each with these fields. Those with a `titleOf` are long, so they fold, and have an order. */
  rows?: { noun: string; fields: Field[]; titleOf?: (row: Values) => string }
  /** It is a list that this control edits as it is. */
  Control?: ComponentType
  /** The values are those of its form, or of its row. */
  required?: boolean | ((values: Values) => boolean)
  shownIf?: (values: Values) => boolean
  /** It is not sent, and only decides which fields are shown. This gives its value for an input. */
  steers?: (input: Values) => string
  /** Left empty it is an empty list, where leaving it out would mean something else. */
  emptyIsList?: boolean
  hint?: string
  placeholder?: string
  /** Titles by value. The value '' stands for the default. */
  choices?: Record<string, string>
  suggestions?: string[]
  /** The title under which it is folded away. */
  section?: string
  /** It shares its line with another. */
  half?: boolean
  fixed?: boolean
}

/** GraphQL's Int ends here. */
const LARGEST_COUNT = 2 ** 31 - 1

/** A time field holds its stored instant until somebody types in it, so no change of zone moves that. */
export const isInstant = (value: string) => value.endsWith('Z')

export const isRequired = ({ required }: Field, values: Values) =>
  typeof required === 'function' ? required(values) : required

export const shownOf = (fields: Field[], values: Values) => fields.filter(({ shownIf }) => shownIf?.(values) ?? true)

export const inSection = (section: string, fields: Field[]) => fields.map((field) => ({ ...field, section }))

function valueOf({ name, kind, rows, Control, steers }: Field, input: Values): unknown {
  if (steers) return steers(input)
  const stored: unknown = get(input, name)
  if (kind === 'check') return stored === true
  if (rows) return ((stored ?? []) as Values[]).map((row) => toValues(rows.fields, row))
  if (kind === 'set' || Control) return stored ?? []
  if (stored == null) return ''
  // The API gives PT1H30M for what people write as 1h30m.
  if (kind === 'duration') return (stored as string).replace(/[PT]/g, '').toLowerCase()
  if (kind === 'json') return JSON.stringify(stored, null, 2)
  if (kind === 'list' || kind === 'lines') return (stored as string[]).join(kind === 'list' ? ', ' : '\n')
  return String(stored)
}

export function toValues(fields: Field[], input: object): Values {
  const values = {}
  for (const field of fields) set(values, field.name, valueOf(field, input))
  return values
}

/** Null for a field that was left empty. */
function read({ name, kind }: Field, value: unknown, zone: string): unknown {
  // Further down inputs are replaced whole, so what is left out is false.
  if (kind === 'check') return value === true || (name.includes('.') ? null : false)
  if (Array.isArray(value)) return value.length > 0 ? value : null
  const text = String(value ?? '').trim()
  if (text === '') return null
  switch (kind) {
    case 'prose':
    case 'file':
      return value
    case 'count':
      if (!/^\d+$/.test(text)) throw new Error('Give a whole number that is not negative, such as 3.')
      if (Number(text) > LARGEST_COUNT) throw new Error(`Give ${LARGEST_COUNT.toLocaleString('en')} or less.`)
      return Number(text)
    case 'number':
      if (!/^-?\d{1,15}(\.\d+)?$/.test(text)) throw new Error('Give a number, such as 1.5.')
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
        return isInstant(text) ? text : instantOf(text, zone)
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

function readAll(fields: Field[], values: Values, zone: string, prefix: string, faults: Fault[]): Values {
  const input: Values = {}
  for (const field of shownOf(fields, values).filter(({ steers }) => !steers)) {
    const { name, rows, kind } = field
    const given: unknown = get(values, name)
    const readRow = (row: Values, index: number) =>
      readAll(rows!.fields, row, zone, `${prefix}${name}.${index}.`, faults)
    try {
      const value = read(field, rows ? (given as Values[]).map(readRow) : given, zone)
      if (value === null && isRequired(field, values)) {
        throw new Error(rows ? `Add a ${rows.noun}.` : kind === 'set' ? 'Tick one at least.' : 'Fill this in.')
      }
      if (value !== null || field.emptyIsList) set(input, name, value ?? [])
    } catch (error) {
      faults.push({ path: prefix + name, message: (error as Error).message })
    }
  }
  return input
}

/** What is empty or not shown is left out. */
export function toInput(fields: Field[], values: Values, zone: string): Values {
  const faults: Fault[] = []
  const input = readAll(fields, values, zone, '', faults)
  if (faults.length > 0) throw new FormFaults(faults)
  return input
}

export const same = (a: unknown, b: unknown) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null)

/** The fields in which two inputs differ, with null for those that were emptied. */
export const changesOf = (before: Values, after: Values): Values =>
  Object.fromEntries(
    Object.keys({ ...before, ...after })
      .filter((name) => !same(before[name], after[name]))
      .map((name) => [name, after[name] ?? null]),
  )

/** The whole name of each field that is shown, those of each row before that of their list. */
const namesOf = (fields: Field[], values: Values): string[] =>
  shownOf(fields, values).flatMap(({ name, rows }) => [
    ...(rows ? (get(values, name) as Values[]) : []).flatMap((row, index) =>
      namesOf(rows!.fields, row).map((inner) => `${name}.${index}.${inner}`),
    ),
    name,
  ])

export const holds = (outer: string, inner: string) => `${inner}.`.startsWith(`${outer}.`)

/** Each fault's message, by the name of the first field that holds its path or lies inside it, or else by ''. */
export function placeFaults(faults: Fault[], fields: Field[], values: Values): Record<string, string> {
  const names = namesOf(fields, values)
  const placed: Record<string, string> = {}
  for (const { path, message } of faults) {
    const paths = [path, path.replace(/^input\./, '')]
    const name =
      names.find((name) => paths.includes(name)) ??
      names.find((name) => paths.some((each) => holds(name, each) || holds(each, name))) ??
      ''
    placed[name] = placed[name] ? `${placed[name]}\n${message}` : message
  }
  return placed
}
