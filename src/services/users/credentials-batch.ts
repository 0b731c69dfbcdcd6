import { LIMITS } from '../../model/limits.js'
import { storable } from '../../model/text.js'
import type { Batching } from '../shared-commit.js'

/** Work that writes the credentials of one user. An item is that user's name, as the caller gave it. */
export const CREDENTIALS: Batching<string> = {
  changesConfig: true,
  readAhead: ({ credentials }, usernames) =>
    credentials.load(usernames.map((name) => storable(name.trim(), LIMITS.nameLength))),
}
