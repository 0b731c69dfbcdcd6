import { createContext, use } from 'react'
import type { MeQuery } from '../generated/operations.js'

export const CallerContext = createContext<MeQuery['me'] | null>(null)

export function useCaller() {
  const { user, agent } = use(CallerContext)!
  return { ...user, agent, isAdmin: user.role === 'ADMIN' && !agent }
}
