import { execa } from 'execa'
import { expect, it } from 'vitest'

it('trial-reminders passes its tests, and their process exits by itself', async () => {
  const { stdout } = await execa('node_modules/.bin/jiti', ['examples/trial-reminders/trials.test.ts'])
  expect(stdout).toMatch(/pass 2\n.*fail 0/)
})
