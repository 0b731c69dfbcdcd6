import { TimeError } from '../time/time-error.js'
import type { UserErrorCode } from './enums.js'

/** A "no" that the caller can act on. Whatever throws one has changed nothing. */
export class Refusal extends Error {
  override readonly name = 'Refusal'

  constructor(
    readonly code: UserErrorCode,
    /** The path of the argument at fault, from the field's arguments down. */
    readonly field: string[],
    message: string,
  ) {
    super(message)
  }
}

export const invalid = (field: string[], message: string) => new Refusal('INVALID', field, message)
export const forbidden = (field: string[], message: string) => new Refusal('FORBIDDEN', field, message)
export const conflict = (field: string[], message: string) => new Refusal('CONFLICT', field, message)
export const tooLarge = (field: string[], message: string) => new Refusal('TOO_LARGE', field, message)
export const notFound = (field: string[], what: string) => new Refusal('NOT_FOUND', field, `There is no ${what}.`)

/** The same error, its field placed under `path`. A TimeError becomes a Refusal. */
export function placed(path: string[], error: unknown): unknown {
  if (error instanceof Refusal) return new Refusal(error.code, [...path, ...error.field], error.message)
  if (error instanceof TimeError) return invalid([...path, ...error.path], error.message)
  return error
}

/** Runs a check of one part of an input, so that its refusals name the whole path. */
export function within<T>(path: string[], check: () => T): T {
  try {
    return check()
  } catch (error) {
    throw placed(path, error)
  }
}

export const withinAsync = <T>(path: string[], check: () => Promise<T>): Promise<T> =>
  check().catch((error: unknown) => {
    throw placed(path, error)
  })
