import type { Caller } from '../../access/caller.js'
import { walletOf } from '../../access/envelopes.js'
import { WalletCredit } from '../../db/entities/accounts.js'
import type { User } from '../../db/entities/credentials.js'
import { conflict, invalid, tooLarge } from '../../model/refusal.js'
import { readName } from '../../model/text.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findUser } from '../users/find.js'
import { balancesOf } from './balance.js'

/** Well inside GraphQL's Int, which leaves room for the refunds of runs in flight. */
const LARGEST_BALANCE = 1_000_000_000

export function creditWallet(
  app: App,
  caller: Caller,
  args: { username: string; amount: number; idempotencyKey: string },
): Promise<{ user: User }> {
  const mutation = { operation: 'creditWallet', subject: args.username, changesConfig: true }
  return mutate(app, caller, mutation, async (uow, audit) => {
    const { amount } = args
    const user = await findUser(uow.credentials, args.username, ['username'])
    if (amount < 1) throw invalid(['amount'], `${amount} adds nothing to a wallet. Give 1 or more.`)
    const key = { username: user.username, idempotencyKey: readName(args.idempotencyKey, ['idempotencyKey']) }

    const earlier = await uow.tx.em.findOne(WalletCredit, key)
    if (earlier && earlier.amount !== amount) {
      throw conflict(
        ['idempotencyKey'],
        `This key already credited ${earlier.amount}, not ${amount}. Give each credit a key of its own.`,
      )
    }
    audit.changes = { ...key, amount, deduplicated: earlier !== null }
    if (earlier) return { user }

    const [balance = 0] = await balancesOf(uow.tx, [user.username])
    if (balance + amount > LARGEST_BALANCE) {
      throw tooLarge(['amount'], `The wallet holds ${balance}, and the limit is ${LARGEST_BALANCE}. Credit less.`)
    }
    await uow.tx.em.insert(WalletCredit, { ...key, amount, at: uow.now })
    uow.meters.add(walletOf(user.username).credited, amount)
    return { user }
  })
}
