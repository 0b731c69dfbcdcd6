// A row is one call to time. It has:
//   query                     what is sent
//   label, as                 what sets it apart from others of its field, and the caller if that is not an admin
//   prepare(world)            its variables, made anew before each call
//   perform(world, variables) how it is sent, if not by one POST
//   check(value, world)       whether the answer shows that the work was done
//   atMost                    a bound in milliseconds, at any size
//   grows                     its answer sums up more rows in a larger database
//   strict                    it may take twice as long in the large database, with no allowance for noise
import { parse } from 'graphql'
import { COMMANDS } from './commands.mjs'
import { MUTATIONS } from './mutations.mjs'
import { QUERIES } from './queries.mjs'
import { SUBSCRIPTIONS } from './subscriptions.mjs'

const fieldOf = (query) => parse(query).definitions[0].selectionSet.selections[0].name.value

const API_ROWS = [...QUERIES, ...MUTATIONS, ...SUBSCRIPTIONS].map((row) => ({
  perform: (world, variables) => world.server.ask(row.query, variables, world.tokens[row.as]),
  ...row,
  subject: fieldOf(row.query),
}))

export const ROWS = [...API_ROWS, ...COMMANDS]

export const nameOf = ({ subject, label, as }) => [subject, label, as && `as ${as}`].filter(Boolean).join(', ')

export function fieldsWithNoRow(schema) {
  const roots = [schema.getQueryType(), schema.getMutationType(), schema.getSubscriptionType()]
  const fields = roots.flatMap((root) => Object.keys(root.getFields()))
  return fields.filter((field) => !API_ROWS.some(({ subject }) => subject === field))
}
