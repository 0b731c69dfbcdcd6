import { conflict } from '../model/refusal.js'
import { quoted } from '../model/text.js'

/** The arguments of a mutation that creates a thing, or changes the one that has its name. */
export interface SaveArgs<Input> {
  input: Input
  createOnly?: boolean | null
}

/** For `createOnly`. `field` is the one that names the thing. */
export const existsAlready = (noun: string, name: string, field: string) =>
  conflict(['input', field], `The ${noun} ${quoted(name)} exists already. Edit it, or give another ${field}.`)
