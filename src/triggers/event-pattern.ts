// Which events an `onEvent` schedule or a `waitForEvent` step asks for.
import type { EventPattern } from '../model/definition.js'
import type { EventPatternInput } from '../model/inputs.js'
import { readDocument, withoutBlanks } from '../model/json.js'
import { invalid } from '../model/refusal.js'
import { quoted, readText } from '../model/text.js'

/** A source, a type or an id of an event. It may be a URI, and so longer than a name. */
export function readEventName(text: string, field: string[]): string {
  if (text.trim() === '') throw invalid(field, 'It is blank. Give it a value.')
  return readText(text, field)
}

export const readEventPattern = ({ source, type, match }: EventPatternInput) =>
  withoutBlanks<EventPattern>({
    source: readEventName(source, ['source']),
    type: type == null ? null : readEventName(type, ['type']),
    match: readDocument(match, ['match']),
  })

export function describeEvents({ source, type, match }: EventPattern): string {
  const events = type === undefined ? 'any event' : `an event of type ${quoted(type)}`
  return `${events} from ${quoted(source)}${match === undefined ? '' : ' whose payload matches'}`
}
