import { agentsOf, readAgents } from '../../services/agents/find.js'
import { grantsOf } from '../../services/agents/grants.js'
import { useOf } from '../../services/quotas/use.js'
import { tokensOf } from '../../services/tokens/list.js'
import { readBalances } from '../../services/wallets/read.js'
import { defineLoader } from '../context.js'

export const loadQuotas = defineLoader(useOf)

export const loadAgent = defineLoader(readAgents)

export const loadAgents = defineLoader(agentsOf)

export const loadTokens = defineLoader(tokensOf)

export const loadGrants = defineLoader(grantsOf)

export const loadBalance = defineLoader(readBalances)
