import { expect, it } from 'vitest'
import { toInput } from '../../src/dashboard/forms/fields.js'

const read = (body: string) => toInput([{ name: 'body', label: 'Body', kind: 'json' }], { body }, 'UTC')

it('refuses a number that would change, with its path, and takes one that would not', () => {
  expect(() => read('{"order": {"id": 1234567890123456789}}')).toThrow(/^order.id: .* Write it as a string/)
  expect(() => read('[1e999]')).toThrow(/^0: 1e999 cannot be kept exactly/)
  expect(read('[6.022e23]')).toEqual({ body: [6.022e23] })
})
