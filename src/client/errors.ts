import type { RefusalFragment } from './generated/operations.js'

export interface ServerError {
  message: string
  extensions?: { code?: unknown; field?: unknown }
}

/** Whatever kept an operation from its answer. */
export class PunctualError extends Error {
  override readonly name = 'PunctualError'

  constructor(
    /** The server's code, such as UNAUTHENTICATED, CURSOR_EXPIRED or INVALID, or else UNREACHABLE. */
    readonly code: string,
    message: string,
    /** Each refusal of a mutation or of a variable's value, with the field at fault. */
    readonly userErrors: RefusalFragment[] = [],
  ) {
    super(message)
  }
}

export const fromServerErrors = (errors: readonly ServerError[]) =>
  new PunctualError(
    String(errors[0]?.extensions?.code ?? 'BAD_REQUEST'),
    errors.map(({ message }) => message).join('\n'),
    errors.flatMap(({ message, extensions: { code, field } = {} }): RefusalFragment[] =>
      code === 'BAD_USER_INPUT' && Array.isArray(field) ? [{ code: 'INVALID', field, message }] : [],
    ),
  )

const PASSING = ['UNREACHABLE', 'DATABASE_UNAVAILABLE', 'JWKS_UNAVAILABLE', 'INTERNAL_SERVER_ERROR']

/** Whether the same operation may well succeed later. */
export const isPassing = (error: unknown) => error instanceof PunctualError && PASSING.includes(error.code)

/** The payload of a mutation that took effect. One that was refused is thrown. */
export function accepted<Payload extends { userErrors: RefusalFragment[] }>({
  userErrors,
  ...rest
}: Payload): Omit<Payload, 'userErrors'> {
  if (!userErrors[0]) return rest
  const lines = userErrors.map(({ field, message }) => (field?.length ? `${field.join('.')}: ${message}` : message))
  throw new PunctualError(userErrors[0].code, lines.join('\n'), userErrors)
}
