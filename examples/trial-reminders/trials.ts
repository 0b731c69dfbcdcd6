import { defineAction } from 'punctual'
import type { Punctual, Transaction } from 'punctual/app'
import { z } from 'zod'

const DAY = 86_400_000

export type Send = (to: string, text: string) => Promise<unknown> | unknown

/** The application's actions, around its way to send mail. */
export function trialActions(send: Send) {
  const input = z.object({ email: z.email() })
  return {
    remind: defineAction({ code: 'remind', input, handler: ({ email }) => send(email, 'Your trial ends in 3 days.') }),
    expire: defineAction({ code: 'expire', input, handler: ({ email }) => send(email, 'Your trial has ended.') }),
  }
}

/** On PostgreSQL, pass the transaction that saves the user, and the mails are scheduled only if it commits. */
export function trials(punctual: Punctual, { remind, expire }: ReturnType<typeof trialActions>) {
  return {
    /** Starts a trial, or moves its end. */
    async setEnd(email: string, end: Date, tx?: Transaction) {
      await punctual.schedule(remind, { email }, { key: `remind:${email}`, at: new Date(+end - 3 * DAY), tx })
      await punctual.schedule(expire, { email }, { key: `expire:${email}`, at: end, tx })
    },

    async upgrade(email: string, tx?: Transaction) {
      await punctual.cancel(`remind:${email}`, { tx })
      await punctual.cancel(`expire:${email}`, { tx })
    },
  }
}
