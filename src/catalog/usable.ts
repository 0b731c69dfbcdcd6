import { admits, type Principal } from '../access/caller.js'
import { forbidden, notFound } from '../model/refusal.js'
import { quoted } from '../model/text.js'

export type Moment = 'saved' | 'fired'

/**
 * The entry, if it exists and its groups admit the principal. To one who saves, what does not admit it does not
 * exist. One whose activity fires has already seen it, and is told that the right is gone.
 */
export function usable<Entry extends { groups: string[] }>(
  entry: Entry | undefined,
  principal: Principal,
  kind: string,
  code: string,
  field: string[],
  moment: Moment,
): Entry {
  if (entry && admits(entry.groups, principal)) return entry
  if (!entry || moment === 'saved') throw notFound(field, `${kind} ${quoted(code)}`)
  throw forbidden(
    field,
    `The ${kind} ${quoted(code)} does not admit ${quoted(principal.username)}. Ask an admin to add one of that user's groups to it.`,
  )
}
