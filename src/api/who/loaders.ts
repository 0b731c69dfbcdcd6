import { grantsOf } from '../../services/agents/grants.js'
import { useOf } from '../../services/quotas/use.js'
import { readBalances } from '../../services/wallets/read.js'
import { type Context, defineLoader } from '../context.js'
import { asGraphQLError } from '../refusals.js'

export const loadQuotas = defineLoader(useOf)

export const loadGrants = defineLoader(grantsOf)

const load = defineLoader(readBalances)

/** The one field without arguments that can refuse, which refusals.ts does not cover. */
export const loadBalance = (context: Context, username: string) =>
  load(context, username).catch((error: unknown) => Promise.reject(asGraphQLError(error)))
