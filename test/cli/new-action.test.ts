import { mkdir, readFile, symlink } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { startTestServer } from '../support/server.js'
import { schedulingOn } from '../targets/scheduling.js'
import { terminal } from './punctual.js'

/** A project that has installed Punctual. */
async function project(manifest = {}) {
  const at = await terminal()
  await at.write('package.json', { type: 'module', ...manifest })
  await mkdir(join(at.folder, 'node_modules'))
  await symlink(resolve('.'), join(at.folder, 'node_modules/punctual'))
  for (const name of ['@types', 'vitest'])
    await symlink(resolve('node_modules', name), join(at.folder, 'node_modules', name))
  const run = (command: string) => {
    const [program, ...args] = command.replace(/^npx /, '').split(' ')
    return execa(resolve('node_modules/.bin', program), args, {
      cwd: at.folder,
      env: { PATH: process.env.PATH, NO_COLOR: '1' },
      extendEnv: false,
    })
  }
  return { ...at, run }
}

it('writes handlers that type-check, pass their tests and run in a server', async () => {
  const { folder, json, punctual, run } = await project()
  const first = await json(
    'new',
    'action',
    'report.build',
    '--module',
    'actions/shared.ts',
    '--initializer-group',
    "o'db",
  )
  const second = await json('new', 'action', '2fa/clean-up', '--module', 'shared')
  expect(first.files).toEqual(['actions/shared.ts', 'actions/report-build.test.ts', 'punctual.config.ts'])
  expect(second.files).toEqual(['actions/shared.ts', 'actions/2fa-clean-up.test.ts'])
  expect((await run(first.test)).stdout).toMatch(/pass 1/)
  await run(
    `tsc --noEmit --strict --skipLibCheck --module nodenext --types node ${[...first.files, second.files[1]].join(' ')}`,
  )

  const server = await startTestServer({ config: join(folder, 'punctual.config.ts') })
  onTestFinished(() => server.close())
  expect((await schedulingOn(server).run({ actionCall: { action: 'report.build' } })).output).toEqual({
    greeting: 'Hello, world',
  })

  const before = await readFile(join(folder, 'actions/shared.ts'), 'utf8')
  expect((await punctual('new', 'action', 'report-build', '--module', 'shared')).stderr).toContain('already exists')
  expect(await readFile(join(folder, 'actions/shared.ts'), 'utf8')).toBe(before)
  expect((await punctual('new', 'action', 'a', '--package', '../up')).exitCode).toBe(2)
  expect((await punctual('new', 'action', 'cron.x')).exitCode).toBe(1)
})

it("writes the test for Vitest where that is the project's runner", async () => {
  const { json, run } = await project({ devDependencies: { vitest: '*' } })
  const { test } = await json('new', 'action', 'ping', '--package', 'net')
  expect(test).toBe('npx vitest run actions/net/ping.test.ts')
  expect((await run(test)).stdout).toMatch(/1 passed/)
})
