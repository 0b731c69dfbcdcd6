import ICAL from 'ical.js'
import { parseWall } from './civil.js'
import type { LeftOut } from './ics-left-out.js'
import { parseRrule, type Rrule } from './rrule-syntax.js'
import type { Steps } from './sliced-work.js'
import { blaming, quote, TimeError } from './time-error.js'
import { spend } from './work-meter.js'

export interface Property {
  name: string
  parameters: { tzid?: string; range?: string }
  value: string
  line: number
}

/** A date or a time as it is written. Without `utc` or `tzid` it floats. */
export interface WrittenTime {
  wall: number
  isDate: boolean
  utc: boolean
  tzid?: string
}

/** With no value types, ical.js hands values over as written; its own readers take 30 February, and drop rule parts. */
const AS_WRITTEN = { name: 'as-written', value: {}, param: {}, property: {}, propertyGroups: false }

const WORK_OF_A_TIME = 30

/** The lines that decide what time is covered. */
const DECISIVE_NAMES =
  'BEGIN|END|DTSTART|DTEND|DURATION|RRULE|RDATE|EXDATE|EXRULE|RECURRENCE-ID|STATUS|SEQUENCE|UID|TZID|TZOFFSET(FROM|TO)'
const DECISIVE = new RegExp(`^(${DECISIVE_NAMES})\\b`)
const DECISIVE_BEHIND_JUNK = new RegExp(`(${DECISIVE_NAMES})[:;]`)
/** Vendors write these for a part that a rule does not have. */
const ABSENT_PART = /^\s*(\w+\s*=|COUNT\s*=\s*(0+|-1)|X-[\w-]+=.*)\s*$/i

export function refuseIcs(line: number, message: string): never {
  throw new TimeError(`Line ${line}: ${message}`, ['ics'])
}

/** What lies between a BEGIN and its END. */
export class Component {
  readonly children: Component[] = []
  private readonly lines = new Map<string, { text: string; line: number }[]>()

  constructor(
    readonly name: string,
    readonly line: number,
  ) {}

  add(name: string, text: string, line: number): void {
    if (!this.lines.has(name)) this.lines.set(name, [])
    this.lines.get(name)!.push({ text, line })
  }

  /** Parsed only when asked for, so that a flaw in an attendee or a location stops nothing. An empty one is absent. */
  all(name: string): Property[] {
    return (this.lines.get(name) ?? []).flatMap(({ text, line }) => {
      try {
        const [, parameters, , value] = ICAL.parse.property(text, AS_WRITTEN) as [string, object, string, string]
        return value.trim() === '' ? [] : [{ name, parameters, value: value.trim(), line }]
      } catch {
        return refuseIcs(line, `${quote(text)} can't be read. Write it as NAME;PARAMETER=VALUE:VALUE.`)
      }
    })
  }

  /** These properties' whole lines, whatever flaws they have. */
  lineTexts(name: string): string[] {
    return (this.lines.get(name) ?? []).map(({ text }) => text)
  }

  one(name: string): Property | undefined {
    const [first, ...others] = this.all(name)
    const other = others.find(({ value }) => value !== first?.value)
    if (other) refuseIcs(other.line, `this ${this.name} has a second ${name}. Keep one.`)
    return first
  }

  required(name: string): Property {
    return this.one(name) ?? refuseIcs(this.line, `this ${this.name} has no ${name}. Add one.`)
  }
}

/** The file's VCALENDARs. The nesting is followed here, as ical.js neither matches an END nor knows line numbers. */
export function* parseIcs(text: string, leftOut: LeftOut): Steps<Component[]> {
  const root = new Component('file', 0)
  const open = [root]
  let previous = ''
  for (const { content, line } of unfold(text)) {
    yield
    const parent = open.at(-1)!
    const name = /^[\w.-]+(?=[:;])/.exec(content)?.[0].toUpperCase()
    const isBoundary = name === 'BEGIN' || name === 'END'
    const kind = isBoundary ? /^\w+:\s*([a-z][\w.-]*)$/i.exec(content)?.[1]?.toUpperCase() : undefined
    if (parent === root && !(name === 'BEGIN' && kind === 'VCALENDAR')) {
      if (DECISIVE.test(name ?? content)) refuseOutside({ content, line })
      leftOut.add(line, `${quote(content)} was left out, since it is outside the VCALENDAR.`)
      continue
    }
    if (!name || (isBoundary && !kind)) {
      if (mayBeAboutTime(content, previous))
        refuseIcs(line, `${quote(content)} is not a NAME:VALUE line. To continue a line, begin with a space.`)
      leftOut.add(line, `${quote(content)} was left out, since it is not a NAME:VALUE line.`)
      continue
    }
    previous = isBoundary ? '' : name
    if (!kind) parent.add(name, content, line)
    else if (name === 'BEGIN') {
      const child = new Component(kind, line)
      parent.children.push(child)
      open.push(child)
    } else if (kind === parent.name) open.pop()
    else
      refuseIcs(
        line,
        `${quote(content)} does not end what line ${parent.line} began. Put ${quote(`END:${parent.name}`)} before it.`,
      )
  }
  const unended = open.at(-1)!
  if (unended !== root) {
    refuseIcs(
      unended.line,
      `${quote(`BEGIN:${unended.name}`)} has no END, so the file may be cut short. Export it again.`,
    )
  }
  if (root.children.length > 0) return root.children
  const [first] = unfold(text)
  return first
    ? refuseOutside(first)
    : refuseIcs(1, 'the iCalendar text is empty. Export it again, or leave `ics` out.')
}

function refuseOutside({ content, line }: { content: string; line: number }): never {
  refuseIcs(line, `${quote(content)} stands where BEGIN:VCALENDAR should. Give the whole text of an .ics file.`)
}

/** Whether a stray line is a damaged one that matters, or may be the rest of one. Words with spaces are prose. */
function mayBeAboutTime(content: string, previousName: string): boolean {
  if (DECISIVE.test(content) || DECISIVE_BEHIND_JUNK.test(content)) return true
  // In any letter case, since prose has none of these.
  if (/\b(DTSTART|DTEND|RRULE|RDATE|EXDATE|RECURRENCE-ID|VEVENT)\b/i.test(content)) return true
  return DECISIVE.test(previousName) && /^\S+$|[=;,]\S|\d{6}/.test(content)
}

function* unfold(text: string): Generator<{ content: string; line: number }> {
  let content = ''
  let line = 0
  let number = 0
  for (const [, piece = ''] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    number += 1
    if (content !== '' && /^[ \t]/.test(piece)) content += piece.slice(1)
    // To `trim`, a byte-order mark is white space.
    else if (piece.trim() !== '') {
      if (content !== '') yield { content: content.trim(), line }
      content = piece
      line = number
    }
  }
  if (content !== '') yield { content: content.trim(), line }
}

/** Reads a property's value, and says where it stands when that fails. */
export function readValue<T>(property: Property, read: (value: string) => T): T {
  return blaming(['ics'], () => read(property.value), `Line ${property.line}, ${property.name}: `)
}

export function readRrule(property: Property): Rrule {
  return readValue(property, (value) => {
    const parts = value.split(';').filter((part) => !ABSENT_PART.test(part))
    return parseRrule(parts.join(';').replace(/(UNTIL=\d{8})Z/i, '$1'))
  })
}

export function readTime(property: Property, text = property.value): WrittenTime {
  spend(WORK_OF_A_TIME)
  const [, year, month, day, hour, minute = '00', second = '00', utc] =
    /^(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)(\d\d)(Z)?|Z)?$/i.exec(text.trim()) ?? []
  const wall = parseWall(`${year}-${month}-${day}T${hour ?? '00'}:${minute}:${second}`)
  if (wall === null) {
    refuseIcs(
      property.line,
      `${property.name} ${quote(text)} is not a date or a time that exists. Write it like 20281225 or 20281225T090000.`,
    )
  }
  return { wall, isDate: hour === undefined, utc: utc !== undefined, tzid: property.parameters.tzid?.trim() }
}

/** Each item of each of these properties, whose values are lists. */
export function* listItems(properties: Property[]): Generator<Property> {
  for (const property of properties) {
    for (const [value] of property.value.matchAll(/[^,]+/g)) if (value.trim() !== '') yield { ...property, value }
  }
}
