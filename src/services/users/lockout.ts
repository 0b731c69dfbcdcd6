import { validAt } from '../../access/token-caller.js'
import { Token, User } from '../../db/entities/credentials.js'
import type { UnitOfWork } from '../../engine/index.js'
import { conflict } from '../../model/refusal.js'

const FULL_RIGHTS = { readOnly: false, public: false, agentId: null, workerActions: null, producerProjects: null }

/** Refuses a change that takes the power of an admin from the last tokens that have it. */
export async function checkAdminRemains(
  { tx, now }: UnitOfWork,
  losing: Pick<Token, 'id'> | Pick<Token, 'username'>,
  field: string[],
): Promise<void> {
  const admins = await tx.em.find(User, { role: 'ADMIN', disabled: false })
  const powerful = { ...FULL_RIGHTS, ...validAt(now), username: admins.map(({ username }) => username) }
  if (
    (await tx.em.findOne(Token, { $and: [powerful, losing] })) &&
    !(await tx.em.findOne(Token, { ...powerful, $not: losing }))
  ) {
    throw conflict(
      field,
      'Nobody could sign in as an admin after this. First make a token that this change leaves with an admin.',
    )
  }
}
