import { expect, it } from 'vitest'
import { terminal } from '../cli/punctual.js'

it.each(['serve', 'worker'])('refuses to %s on an unsupported platform', async (command) => {
  const { write, withEnv, folder } = await terminal()
  const preload = await write('platform.cjs', `Object.defineProperty(process, 'platform', { value: 'freebsd' })`)
  expect(await withEnv({ PORT: '0', NODE_OPTIONS: `--require ${folder}/${preload}` })(command)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('run on Linux and macOS, and this is freebsd'),
  })
})
