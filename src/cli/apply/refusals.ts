import type { PunctualError } from '../../client/index.js'
import { Slips } from '../user-file.js'
import type { Item } from './apply-file.js'

/** GraphQL's words for a value of the wrong type, in those of somebody who edits a file. */
const REWORDINGS: [RegExp, string][] = [
  [/^Variable "[^"]*": /, ''],
  [/^Field "(.*)" is not defined by type "\w+"\./s, 'There is no such field here.'],
  [/^Field "(\w+)" of required type .*/, '`$1` is missing. Add it.'],
  [/^Expected non-nullable type .*/, 'It has no value. Give it one.'],
  [/^Expected type "\w+" to be an object\./, 'It holds fields, not a value. Write them on the next lines, indented.'],
  [/^String cannot represent.*/, 'It is not text. Put it in quotes.'],
  [/^Boolean cannot represent.*/, 'Write true or false.'],
  [/^Int cannot represent non-integer.*/, 'Write a whole number, with no quotes.'],
  [
    /^Exactly one key must be specified for OneOf type "ScheduleSpec"\./,
    'Give exactly one of cron, rrule, every, runAt, onEvent and after.',
  ],
  [
    /^Exactly one key must be specified for OneOf type "TargetInput"\./,
    'Give exactly one of actionCall, change, notify, outbound and workflow.',
  ],
  [/^Exactly one key must be specified for OneOf type "StepTargetInput"\./, 'Give exactly one kind of target.'],
]

/** The server's refusal of a request with these lists, placed on the files' lines where it is about them. */
export function refusalsIn(lists: Map<string, Item[]>, error: PunctualError): Error {
  const slips = error.userErrors.flatMap(({ field, message }) => {
    const [, list = '', index, ...rest] = field ?? []
    const stray = /Field "(.*)" is not defined by type/s.exec(message)?.[1]
    const reworded = REWORDINGS.reduce((text, [from, to]) => text.replace(from, to), message)
    return lists.get(list)?.[Number(index)]?.remark(stray === undefined ? rest : [...rest, stray], reworded) ?? []
  })
  return slips.length > 0 ? new Slips(slips) : error
}
