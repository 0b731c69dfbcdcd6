// A file that a user wrote: its text, and what is wrong with it, by line.
import { readFile } from 'node:fs/promises'
import { buffer } from 'node:stream/consumers'
import { counted } from './terminal.js'

const MOST_SHOWN = 20

export interface Remark {
  /** Absent where there is only one. */
  file?: string
  line: number
  message: string
}

export const nameOf = (path: string) => (path === '-' ? 'standard input' : path)

export const remarkOn = (path: string, { file = path, line, message }: Remark) => `${nameOf(file)}:${line}: ${message}`

export class Slips extends Error {
  constructor(readonly slips: Remark[]) {
    super(
      slips.map((slip) => (slip.file ? remarkOn(slip.file, slip) : `Line ${slip.line}: ${slip.message}`)).join('\n'),
    )
  }

  /** One line for each, in the form that editors jump to. */
  in(path: string, outcome: string): Error {
    const sorted = this.slips.toSorted(
      ({ file = '', line }, other) => file.localeCompare(other.file ?? '') || line - other.line,
    )
    const lines = sorted.slice(0, MOST_SHOWN).map((slip) => remarkOn(path, slip))
    if (sorted.length > MOST_SHOWN) lines.push(`…and ${counted(sorted.length - MOST_SHOWN, 'more', 'more')}.`)
    return new Error([outcome, ...lines].join('\n'))
  }
}

/** "-" is standard input. Every line ends with a line feed alone. */
export async function readUserFile(path: string): Promise<string> {
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((cause: Error) => {
    throw new Error(`Cannot read ${nameOf(path)}: ${cause.message}`, { cause })
  })
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r+\n|\r/g, '\n')
  } catch (cause) {
    throw new Error(`${nameOf(path)} is not UTF-8 text. Save it as UTF-8.`, { cause })
  }
}
