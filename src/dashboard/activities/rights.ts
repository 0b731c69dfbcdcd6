import { useCaller } from '../data/caller.js'
import type { ActivityStateFragment } from '../generated/operations.js'

/** Which mutations the token may call on this activity. An agent needs a grant to write. */
export function useRights({ disabledReason, grants }: Pick<ActivityStateFragment, 'disabledReason' | 'grants'>) {
  const { may, agent } = useCaller()
  const mayWrite = !agent || grants.some((grant) => grant.agent.id === agent.id && grant.access === 'WRITE')
  return (operation: string) => disabledReason !== 'DELETED' && mayWrite && may(operation)
}
