import { grantsOf } from '../../services/agents/grants.js'
import { useOf } from '../../services/quotas/use.js'
import { readBalances } from '../../services/wallets/read.js'
import { defineLoader } from '../context.js'

export const loadQuotas = defineLoader(useOf)

export const loadGrants = defineLoader(grantsOf)

export const loadBalance = defineLoader(readBalances)
