import { createContext, use } from 'react'
import type { MeQuery } from '../generated/operations.js'

export const CallerContext = createContext<MeQuery['me'] | null>(null)

export function useCaller() {
  const { user, agent, tokenId, operations } = use(CallerContext)!
  return {
    ...user,
    agent,
    tokenId,
    isAdmin: user.role === 'ADMIN' && !agent,
    /** Whether the token may call this field of the API. A page offers nothing that it may not. */
    may: (operation: string) => operations.includes(operation),
  }
}
