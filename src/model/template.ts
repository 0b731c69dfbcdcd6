import { isJsonObject, type Json, readDocument } from './json.js'
import { LIMITS } from './limits.js'
import { invalid, tooLarge } from './refusal.js'
import { WHERE_SECRETS_GO } from './secrets.js'
import { quoted } from './text.js'

/** A placeholder names a path that this firing does not have. */
export class TemplateError extends Error {
  override readonly name = 'TemplateError'
}

/** What placeholders may start with, known when a target is saved. */
export interface Roots {
  input: boolean
  event: boolean
  steps: readonly string[]
}

const ESCAPE = '"{{"'
const PLACEHOLDER = /\{\{( ?"\{\{" ?|[^{}]*)\}\}/g
const SEGMENT = /^[^\s[\]]+$/
const INDEX = /^(0|[1-9]\d*)$/
const PLAIN_FIELDS = new Map([
  ['run', ['id', 'originalId', 'scheduledAt']],
  ['activity', ['id', 'key']],
  ['event', ['id', 'source', 'type']],
])

const segmentsOf = (path: string) => path.replace(/\[(\d+)\]/g, '.$1').split('.')

/** False is certain, and allocates nothing: most documents stop here. */
export function hasTemplate(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.includes('{{')
  if (typeof value !== 'object' || value === null) return false
  if (Array.isArray(value)) return value.some(hasTemplate)
  for (const key in value) if (hasTemplate(value[key])) return true
  return false
}

function forEachPath(value: Json | undefined, field: string[], visit: (path: string, field: string[]) => void): void {
  if (typeof value === 'string') {
    for (const [, inside] of value.matchAll(PLACEHOLDER)) if (inside!.trim() !== ESCAPE) visit(inside!.trim(), field)
  } else if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) forEachPath(item, [...field, key], visit)
  }
}

/** Why no firing could ever have a value at this path. */
function faultOf(path: string, roots: Roots): string | null {
  const segments = segmentsOf(path)
  const [root = '', second, third] = segments
  if (root === 'secrets') return WHERE_SECRETS_GO
  if (!segments.every((segment) => SEGMENT.test(segment)) || !/^(run|activity|input|event|steps)$/.test(root)) {
    return `A path starts with run, activity, input, event or steps, like {{ input.name }}. For literal braces, write {{ ${ESCAPE} }}.`
  }
  if (root === 'input') {
    return roots.input ? null : 'An input cannot be made from itself. Write the value here, or take it from the event.'
  }
  if (root === 'steps') {
    if (second === undefined || third !== 'output') return "A step's result is at steps.ID.output."
    if (roots.steps.includes(second)) return null
    return `Only a workflow's step reads steps, and only those that it depends on. Add ${quoted(second)} to its \`needs\`, or correct the id.`
  }
  if (root === 'event' && !roots.event)
    return 'Only an `onEvent` or `after` schedule has an event. Use one, or read `input`.'
  if (second === undefined || (root === 'event' && second === 'payload')) return null
  const fields = PLAIN_FIELDS.get(root)!
  if (fields.includes(second) && third === undefined) return null
  return `Use one of ${[...fields, ...(root === 'event' ? ['payload'] : [])].map((name) => `${root}.${name}`).join(', ')}.`
}

export function checkTemplates(value: Json | undefined, roots: Roots, field: string[]): void {
  if (!hasTemplate(value)) return
  forEachPath(value, field, (path, at) => {
    const fault = faultOf(path, roots)
    if (fault) throw invalid(at, `The template path ${quoted(path)} can never have a value. ${fault}`)
  })
}

/** The ids of the steps whose output the document reads. */
export function stepsIn(value: Json | undefined): string[] {
  if (!hasTemplate(value)) return []
  const ids = new Set<string>()
  forEachPath(value, [], (path) => {
    const [root, id] = segmentsOf(path)
    if (root === 'steps' && id !== undefined) ids.add(id)
  })
  return [...ids]
}

function lookUp(scope: object, path: string): Json {
  if (path === ESCAPE) return '{{'
  const segments = segmentsOf(path)
  let value: unknown = scope
  for (const [index, segment] of segments.entries()) {
    if (Array.isArray(value)) value = INDEX.test(segment) ? value[Number(segment)] : undefined
    else value = isJsonObject(value) && Object.hasOwn(value, segment) ? value[segment] : undefined
    if (value === undefined) {
      const holder = index === 0 ? 'this run' : quoted(segments.slice(0, index).join('.'))
      throw new TemplateError(
        `The template path ${quoted(path)} is not there: ${holder} has no ${quoted(segment)}. Correct the path, or supply the value.`,
      )
    }
  }
  return value as Json
}

const asText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value))

/** The document with its placeholders filled in; the same object, and `scope` not called, when it has none. */
export function render(document: Json, scope: () => object, field: string[]): Json {
  if (!hasTemplate(document)) return document
  const values = scope()
  let inserted = 0
  // Counted as it grows, since a small template can name a large value thousands of times.
  const counted = (text: string) => {
    inserted += text.length
    if (inserted <= LIMITS.documentBytes) return text
    throw tooLarge(
      field,
      `With its templates filled in, the document passes the limit of ${LIMITS.documentBytes} bytes (256 KiB). Insert less.`,
    )
  }
  const fillText = (text: string): Json => {
    const [first] = text.matchAll(PLACEHOLDER)
    if (first?.[0] !== text) {
      return text.replace(PLACEHOLDER, (_, path: string) => counted(asText(lookUp(values, path.trim()))))
    }
    const value = lookUp(values, first[1]!.trim())
    counted(asText(value))
    return value
  }
  const fill = (value: Json): Json => {
    if (typeof value === 'string') return fillText(value)
    if (Array.isArray(value)) return value.map(fill)
    if (!isJsonObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, fill(item)]))
  }
  return readDocument(fill(document), field)
}

/** For a title or a message, which is text whatever is inserted. */
export const renderText = (text: string, scope: () => object, field: string[]) => asText(render(text, scope, field))
