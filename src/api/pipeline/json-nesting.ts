import { OPERATION_LIMITS } from './limits.js'

const [QUOTE, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}')

/** Asked before parsing: megabytes of brackets would cost seconds to parse, and then overflow whatever walks them. */
export function nestsTooDeep(json: Uint8Array): boolean {
  let depth = 0
  let inString = false
  for (let at = 0; at < json.length; at++) {
    const byte = json[at]
    if (byte === QUOTE) inString = !inString
    else if (inString) at += byte === BACKSLASH ? 1 : 0
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--
    else if ((byte === OPEN_LIST || byte === OPEN_OBJECT) && ++depth > OPERATION_LIMITS.nesting) return true
  }
  return false
}
