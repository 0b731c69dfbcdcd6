import { Webhook } from 'standardwebhooks'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { fireBatch } from '../../src/engine/firing/fire.js'
import { transact } from '../../src/engine/unit-of-work/transact.js'
import { startReceiver } from '../support/receiver.js'
import { iso, onPostgres, startScheduler } from '../support/scheduler.js'
import { START } from '../support/server.js'

const AT = START + 1000

describe.runIf(onPostgres)('a webhook that is signed before its instant', () => {
  /** The tests' clock does not run by itself, so the engine prepares nothing unless it is told to. */
  async function prepared() {
    const receiver = await startReceiver()
    onTestFinished(() => receiver.close())
    const s = await startScheduler()
    const prepare = vi.spyOn(s.app.executor, 'prepare')
    await s.must('saveEndpoint', { input: { code: 'hook', url: `${receiver.url}/old` } })
    await s.create({ schedule: { runAt: iso(AT) }, target: { outbound: { endpoint: 'hook' } } })
    const committed = transact(s.app, { commitAt: AT }, (uow) => fireBatch(uow, { by: AT, limit: 1, except: [] }))
    await expect.poll(() => prepare.mock.results, { timeout: 30_000 }).toHaveLength(1)
    return { s, requests: receiver.requests, url: receiver.url, committed, signed: prepare.mock.results[0].value }
  }

  it.each([
    [0, AT],
    [999, AT],
    [5000, AT + 5000],
  ])('leaves no sooner, and %d ms late has a fresh signature', async (late, signedAt) => {
    const { s, requests, committed } = await prepared()
    expect([requests, await s.runs()]).toEqual([[], []])
    s.clock.advance(1000 + late)
    await committed
    await s.idle()
    const [{ headers, body }] = requests
    const { secret } = s.app.configCache.endpoints.get('hook')
    expect(requests).toHaveLength(1)
    expect(headers['webhook-timestamp']).toBe(String(signedAt / 1000))
    expect(headers['webhook-signature']).toBe(new Webhook(secret).sign(headers['webhook-id'], new Date(signedAt), body))
  })

  it('goes where its endpoint points by then', async () => {
    const { s, requests, url, committed, signed } = await prepared()
    await s.must('saveEndpoint', { input: { code: 'hook', url: `${url}/new` } })
    s.clock.advance(1000)
    await expect(committed).rejects.toMatchObject({ column: 'config_version' })
    await s.idle()
    expect([signed.options.path, ...requests.map(({ path }) => path)]).toEqual(['/old', '/new'])
  })
})
