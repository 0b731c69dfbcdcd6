import { parse, validate } from 'graphql'
import { expect, it } from 'vitest'
import { buildApiSchema } from '../../src/api/schema.js'
import { resumable } from '../../src/playground/resumable.js'

it.each([
  ['subscription { runEvents { type } }', {}, undefined],
  ['subscription { events: runEvents(after: "c1") { cursor run { children { totalCount } } } }', {}, 'c1'],
  ['subscription ($from: String) { activityEvents(after: $from) { type } }', { from: 'c2' }, 'c2'],
  ['subscription ($after: String) { notificationReceived(after: $after) { title } }', { after: 'c3' }, 'c3'],
  [
    `query Other { me { user { username } } } subscription Mine { ...Root }
     fragment Root on Subscription { runEvents { ...Event } } fragment Event on RunEvent { run { id } }`,
    {},
    undefined,
  ],
])('makes a valid subscription that resumes out of %s', (query, variables, after) => {
  const made = resumable({ query, variables, operationName: /Mine/.exec(query)?.[0] })
  expect(validate(buildApiSchema(), parse(made.query))).toEqual([])
  expect(made.query).toMatch(/\(after: \$after\) \{.*cursor/s)
  expect(made.variables.after).toBe(after)
})
