import { PunctualError } from '../../client/index.js'
import { type Fault, FormFaults } from '../forms/form-faults.js'
import { plainly } from './plainly.js'

/** What went wrong and where, whether a form, the schema or a rule refused it. */
export function faultsOf(error: unknown): Fault[] {
  if (error instanceof FormFaults) return error.faults
  const refusals = error instanceof PunctualError ? error.userErrors : []
  if (refusals.length === 0) return [{ path: '', message: plainly((error as Error).message) }]
  // People know neither the variables nor the arguments that a message may begin with.
  return refusals.map(({ field, message }) => {
    const path = field?.join('.') ?? ''
    const text = message.startsWith(`${path}: `) ? message.slice(path.length + 2) : message
    return { path, message: plainly(text.replace(/^Variable "[^"]+": /, '')) }
  })
}

export const messageOf = (error: unknown) =>
  faultsOf(error)
    .map(({ message }) => message)
    .join('\n')
