// The syntax of a crontab, as crontab(5) gives it.
import { quoted } from '../../model/text.js'

export type CrontabLine =
  | { kind: 'variable'; name: string; value: string }
  /** `timing` is five fields or a macro. */
  | { kind: 'entry'; timing: string; user?: string; command: string; stdin: string }

export class LineError extends Error {}

const VARIABLE = /^(?:"([^"=]+)"|'([^'=]+)'|([^\s="']+))\s*=\s*(.*)$/s
// A "-" in front only keeps cronie from logging the line.
const ENTRY = /^-?(@\S*|(?:\S+\s+){4}\S+)(?:\s+(.*))?$/s

/** Null for a comment or a blank line. */
export function readLine(given: string, system: boolean): CrontabLine | null {
  const text = given.trim()
  if (text === '' || text.startsWith('#')) return null
  if (text.includes('\0')) throw new LineError('It has a NUL character. Save the file as UTF-8 text.')
  const variable = VARIABLE.exec(text)
  if (variable) {
    const [, ...names] = variable
    const value = names.pop()!
    return { kind: 'variable', name: names.find(Boolean)!, value: /^(["'])(.*)\1$/s.exec(value)?.[2] ?? value }
  }
  const [, timing, rest = ''] = ENTRY.exec(text) ?? []
  const [, user, command = ''] = (system ? /^(\S+)\s+(.*)$/s : /^()(.*)$/s).exec(rest) ?? []
  // cronie's -n and -q are about its mail and its log.
  const split = splitAtPercent(command.replace(/^(-[nq]\s+)+/, ''))
  if (timing !== undefined && split.command.trim() !== '')
    return { kind: 'entry', timing: timing.replace(/\s+/g, ' '), user: user || undefined, ...split }
  throw new LineError(
    `${quoted(text)} is neither NAME=value nor five time fields${system ? ', a user' : ''} and a command.`,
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
