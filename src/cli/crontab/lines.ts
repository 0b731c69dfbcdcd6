// The syntax of a crontab, as crontab(5) gives it.
import { quoted } from '../../model/text.js'

export interface Entry {
  kind: 'entry'
  /** Five fields or a macro. */
  timing: string
  user?: string
  command: string
  stdin: string
}

export type CrontabLine = Entry | { kind: 'variable'; name: string; value: string } | { kind: 'comment'; text: string }

export class LineError extends Error {}

const VARIABLE = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s="']+))\s*=\s*(.*)$/s
// A "-" in front only keeps cronie from logging the line.
const ENTRY = /^-?(@\S*|(?:\S+\s+){4}\S+)(?:\s+(.*))?$/s

/** A word that no program is called, where the command should begin. */
const TIME_FIELD = /^(?=[\d*?]|SUN|MON|TUE|WED|THU|FRI|SAT)([\d*?,/#L-]|SUN|MON|TUE|WED|THU|FRI|SAT)+$/i

/** Null for a blank line. */
export function readLine(given: string, system: boolean): CrontabLine | null {
  const text = given.trim()
  if (text === '') return null
  if (text.startsWith('#')) return { kind: 'comment', text: text.replace(/^#+\s*/, '') }
  if (text.includes('\0')) throw new LineError('It has a NUL character. Save the file as UTF-8 text.')
  const variable = VARIABLE.exec(text)
  if (variable) {
    const [, ...names] = variable
    const value = names.pop()!
    return { kind: 'variable', name: names.find(Boolean)!, value: /^(["'])(.*)\1$/s.exec(value)?.[2] ?? value }
  }
  const [, timing, rest = ''] = ENTRY.exec(text) ?? []
  if (timing && !timing.startsWith('@')) refuseExtraFields(timing.split(/\s+/), rest.split(/\s+/, 2))
  const [, user, command = ''] = (system ? /^(\S+)\s+(.*)$/s : /^()(.*)$/s).exec(rest) ?? []
  // cronie's -n and -q are about its mail and its log.
  const split = splitAtPercent(command.replace(/^(-[nq]\s+)+/, ''))
  if (timing !== undefined && split.command.trim() !== '')
    return { kind: 'entry', timing: timing.replace(/\s+/g, ' '), user: user || undefined, ...split }
  throw new LineError(
    `${quoted(text)} is neither NAME=value nor five time fields${system ? ', a user' : ''} and a command.`,
  )
}

/** Cron would take them for the command. Which fields they add, and how the line is run, differs between their programs. */
function refuseExtraFields(fields: string[], [sixth = '', seventh = '']: string[]): void {
  if (!TIME_FIELD.test(sixth)) return
  const from = (first: number) => quoted([...fields, sixth].slice(first, first + 5).join(' '))
  throw new LineError(
    TIME_FIELD.test(seventh)
      ? `It has 7 time fields, with seconds and a year, as supercronic takes them. Cron takes 5: write ${from(1)}.`
      : `It has 6 time fields, and cron takes 5. Write ${from(0)} if the last is a year, as in supercronic, or ${from(1)} if the first is the seconds.`,
  )
}

/** The first bare % ends the command. The rest is its standard input, in which each further one is a line end. */
function splitAtPercent(text: string): { command: string; stdin: string } {
  const [command = '', ...lines] = text
    .replace(/\\.|%/gs, (match) => (match === '%' ? '\n' : match === '\\%' ? '%' : match))
    .split('\n')
  const stdin = lines.join('\n')
  return { command, stdin: stdin === '' || stdin.endsWith('\n') ? stdin : `${stdin}\n` }
}
