import { execa } from 'execa'
import { expect, it } from 'vitest'
import { blocksOf } from '../support/doc-blocks.js'
import { BIN } from '../support/process.js'
import { startScheduler } from '../support/scheduler.js'
import { terminal } from './punctual.js'

it('prints what docs/cli.md shows', async () => {
  const { folder, env, write } = await terminal(await startScheduler())
  await write('punctual.yaml', blocksOf('cli.md', 'yaml')[0])
  const steps = blocksOf('cli.md', 'console').flatMap((block) => block.split(/^\$ /m).slice(1))
  expect(steps.length).toBeGreaterThan(10)
  for (const step of steps) {
    const [line, ...shown] = step.trimEnd().split('\n')
    const script = `punctual() { "$NODE" "$BIN" "$@"; }; exec 2>&1; ${line}`
    const options = { cwd: folder, env: { ...env, NODE: process.execPath, BIN }, extendEnv: false, reject: false }
    const pattern = shown
      .join('\n')
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replaceAll('…', '.*')
    expect.soft((await execa('sh', ['-c', script], options)).stdout, line).toMatch(new RegExp(`^${pattern}$`))
  }
})
