import { callerOf } from '../../access/token-caller.js'
import type { Token } from '../../db/entities/config.js'
import type { UnitOfWork } from '../../engine/index.js'
import { conflict } from '../../model/refusal.js'

/** Refuses a change that takes the power of an admin from the last tokens that have it. */
export function checkAdminRemains(
  { configCache, now }: UnitOfWork,
  loses: (token: Token) => boolean,
  field: string[],
): void {
  const powerful = [...configCache.tokens.values()].filter(
    (token) => !token.readOnly && callerOf(configCache, token, now)?.isAdmin,
  )
  if (powerful.length > 0 && powerful.every(loses)) {
    throw conflict(
      field,
      'Nobody could sign in as an admin after this. First make a token that this change leaves with an admin.',
    )
  }
}
