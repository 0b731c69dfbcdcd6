import { Webhook } from 'standardwebhooks'
import { expect, it, onTestFinished } from 'vitest'
import { startReceiver } from '../support/receiver.js'
import { startScheduler } from '../support/scheduler.js'
import { DAY, holderOf } from './people.js'

const secretOf = async (holder) => (await holder.gql('{ me { webhookSecret } }')).me.webhookSecret

it('signs with the old secret too for a day after a rotation', async () => {
  const [server, receiver] = [await startScheduler(), await startReceiver()]
  onTestFinished(() => receiver.close())
  const admin = holderOf(server)
  const id = await admin.create({ target: { outbound: { url: receiver.url } } })
  const old = await secretOf(admin)
  const { secret } = await admin.must('rotateWebhookSecret', {})
  expect(secret).not.toBe(old)
  expect(await secretOf(admin)).toBe(secret)

  async function expectSignedBy(...secrets: string[]) {
    const run = await server.runNow(id)
    await server.idle()
    const { headers, body } = receiver.requests.at(-1)
    const signatures = secrets.map((each) => new Webhook(each).sign(run.id, new Date(server.clock.now()), body))
    expect(headers['webhook-signature']).toBe(signatures.join(' '))
  }
  await server.advance(DAY - 1)
  await expectSignedBy(secret, old)
  await server.advance(1)
  await expectSignedBy(secret)
})

it("lets a member rotate its own and an admin anybody's, and audits that without the secret", async () => {
  const admin = holderOf(await startScheduler())
  const mia = await admin.newUser('mia')
  const admins = await secretOf(admin)
  expect((await mia.must('rotateWebhookSecret', {})).secret).toBe(await secretOf(mia))
  expect((await admin.must('rotateWebhookSecret', { username: 'mia' })).secret).toBe(await secretOf(mia))
  for (const username of ['admin', 'nobody']) {
    expect((await mia.refused('rotateWebhookSecret', { username })).code).toBe('FORBIDDEN')
  }
  expect((await admin.refused('rotateWebhookSecret', { username: 'nobody' })).code).toBe('NOT_FOUND')
  expect(await secretOf(admin)).toBe(admins)

  const { nodes } = (await admin.gql('{ auditLog { nodes { operation changes } } }')).auditLog
  const entry = { operation: 'rotateWebhookSecret', changes: { username: 'mia' } }
  expect(nodes.filter(({ operation, changes }) => operation === entry.operation && changes)).toEqual([entry, entry])
})
