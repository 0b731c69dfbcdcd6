import { nestsTooDeep } from '../api/pipeline/json-nesting.js'
import { TOO_DEEP } from '../api/pipeline/limits.js'
import { HttpError } from './http-error.js'

const utf8 = new TextDecoder()

export function checkNesting(json: Uint8Array): void {
  if (nestsTooDeep(json)) throw new HttpError(400, 'TOO_LARGE', TOO_DEEP)
}

/** `parse` says what becomes of a number that is too long for a double. */
export function readJson<Value>(body: Uint8Array, parse: (text: string) => Value): Value {
  checkNesting(body)
  try {
    return parse(utf8.decode(body))
  } catch (error) {
    // The parser's own message quotes the body.
    const place = / at position \d+/.exec((error as Error).message)?.[0] ?? ''
    throw new HttpError(
      400,
      'BAD_REQUEST',
      `The body is not valid JSON${place}. Check its quotes, commas and brackets.`,
    )
  }
}
