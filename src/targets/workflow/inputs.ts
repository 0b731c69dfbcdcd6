import { type Json, readResult } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { invalid, tooLarge } from '../../model/refusal.js'

/** What an `inputsFrom` action returned. The list is never stored whole, so a document's limit holds for each input. */
export function readInputs(output: unknown): Json[] {
  if (!Array.isArray(output)) throw invalid([], 'An `inputsFrom` action returns an array of inputs, [] for none.')
  if (output.length > LIMITS.inputsPerOccurrence) {
    throw tooLarge(
      [],
      `It has ${output.length} inputs, and the limit for one occurrence is ${LIMITS.inputsPerOccurrence}. Return fewer, or batch them.`,
    )
  }
  let bytes = 0
  return Array.from(output, (item) => {
    const input = readResult(item, [])
    bytes += Buffer.byteLength(JSON.stringify(input))
    if (bytes <= LIMITS.requestBytes) return input
    throw tooLarge([], `Together the inputs pass the limit of ${LIMITS.requestBytes} bytes (8 MiB). Pass references.`)
  })
}
