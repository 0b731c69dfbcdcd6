import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, it, vi } from 'vitest'
import { blocksOf } from '../support/doc-blocks.js'
import { BIN } from '../support/process.js'
import { startScheduler } from '../support/scheduler.js'
import { terminal } from './punctual.js'

it.each(['cli.md', 'apply.md'])('prints what docs/%s shows', async (page) => {
  vi.stubEnv('PUNCTUAL_SECRET_BILLING_KEY', 'a-key')
  const { folder, env, write } = await terminal(await startScheduler())
  await mkdir(join(folder, 'ops'))
  for (const block of blocksOf(page, 'yaml')) await write(/^# (\S+\.yaml)$/m.exec(block)?.[1] ?? 'punctual.yaml', block)
  const steps = blocksOf(page, 'console').flatMap((block) => block.split(/^\$ /m).slice(1))
  expect(steps.length).toBeGreaterThan(5)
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
