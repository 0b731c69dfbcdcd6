import type { RunLogQuery } from '../generated/operations.js'

export type Line = NonNullable<RunLogQuery['run']>['log'][number]

/* eslint-disable no-control-regex -- commands write their output for a terminal */
/** Colours and cursor movements, titles and links, and the short escapes. */
const ESCAPES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]/g
const CONTROLS = /[\x00-\x07\x0b-\x1f\x7f-\x9f]/g
/* eslint-enable no-control-regex */

function withBackspaces(text: string): string {
  const kept: string[] = []
  for (const character of text) {
    if (character === '\b') kept.pop()
    else kept.push(character)
  }
  return kept.join('')
}

/** What a terminal would be left showing. A progress bar goes back to the start of its line for each new state. */
export const readable = (text: string) =>
  text
    .replace(ESCAPES, '')
    .split('\n')
    .map((line) => withBackspaces((line.split('\r').findLast(Boolean) ?? '').replace(CONTROLS, '')))
    .join('\n')

/** How many bytes the run had logged before this line. */
export const bytesBefore = ({ offset, text }: Line) => offset - new TextEncoder().encode(text).length - 1
