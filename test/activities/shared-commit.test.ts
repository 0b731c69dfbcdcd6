import { describe, expect, it } from 'vitest'
import { mutateShared } from '../../src/services/shared-commit.js'
import { Authenticator } from '../../src/services/tokens/authenticate.js'
import { onPostgres, startScheduler } from '../support/scheduler.js'
import { ADMIN_TOKEN } from '../support/server.js'

async function sharing() {
  const { app } = await startScheduler()
  const caller = await new Authenticator(app, app.settings).authenticate(`Bearer ${ADMIN_TOKEN}`)
  return (work) => mutateShared(app, caller, { operation: 'createScheduledActivity' }, work)
}

describe('mutations that share commits', () => {
  it('go in two even groups when they come together', async () => {
    const share = await sharing()
    const units = await Promise.all(Array.from({ length: 32 }, () => share((uow) => uow)))
    expect([...new Set(units)].map((uow) => units.filter((each) => each === uow).length)).toEqual([16, 16])
  })

  it.runIf(onPostgres)('do not wait for a group that is held up', async () => {
    const share = await sharing()
    let release
    const held = share(() => new Promise((resolve) => (release = resolve)))
    const others = Array.from({ length: 31 }, (_, n) => share(() => n))
    expect(await others.at(-1)).toBe(30)
    release('at last')
    expect(await held).toBe('at last')
    expect(await Promise.all(others)).toHaveLength(31)
  })
})
