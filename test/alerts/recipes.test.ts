import { expect, it, vi } from 'vitest'
import { terminal } from '../cli/punctual.js'
import { blocksOf } from '../support/doc-blocks.js'
import { startAlerting } from './alerting.js'
import { ROUTING_KEY, startHook, startPagerDuty, startSlack } from './receivers.js'

const [files, sessions, messages] = ['yaml', 'console', 'text'].map((language) => blocksOf('recipes.md', language))

it('does what docs/recipes.md shows: one message, a fix, one command, one all-clear', async () => {
  const s = await startAlerting()
  const [slack, pagerDuty] = [await startSlack(s.clock), await startPagerDuty(s.clock)]
  const [shop, reports] = [await startHook(503), await startHook(503)]
  vi.stubEnv('PUNCTUAL_SECRET_SLACK_URL', slack.url)
  vi.stubEnv('PUNCTUAL_SECRET_PAGERDUTY_KEY', ROUTING_KEY)
  const local = (text) =>
    text
      .replaceAll('https://events.pagerduty.com/v2/enqueue', pagerDuty.url)
      .replaceAll('https://shop.example.com', shop.url)
      .replaceAll('https://reports.example.com', reports.url)
  const like = (shown) => {
    const literals = local(shown.trim()).split('…')
    const pattern = literals.map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')).join('.*')
    return expect.stringMatching(new RegExp(`^${pattern}$`, 's'))
  }
  const { punctual, write } = await terminal(s)
  for (const file of files) {
    expect(local(file)).not.toContain('https://')
    await write(/^# (\S+)/.exec(file)[1], local(file))
  }
  async function type(session) {
    for (const step of session.split(/^\$ punctual /m).slice(1)) {
      const [line, ...shown] = step.split('\n')
      const { exitCode, stdout, stderr } = await punctual(...line.split(' '))
      expect({ exitCode, said: `${stderr}\n${stdout}`.trim() }).toEqual({ exitCode: 0, said: like(shown.join('\n')) })
    }
    await s.idle()
  }
  const at = (time) => s.setTime(`2030-01-07T${time}:00Z`)

  await type(sessions[0])
  await type(sessions[1])
  await at('05:00')
  await s.setTime('2030-01-07T05:29:59.999Z')
  expect([slack.messages.length, pagerDuty.incidents.size]).toEqual([1, 0])
  await at('05:30')
  expect([...pagerDuty.incidents.values()].map(({ payload }) => payload.summary)).toEqual([like(messages[0])])
  reports.answer(200)
  await at('05:32')
  expect([slack.messages.splice(0).length, pagerDuty.incidents.size]).toEqual([3, 0])

  for (const hour of ['08', '09', '10']) {
    await at(`${hour}:00`)
    while ((await s.runs()).at(-1).status === 'RETRYING') await s.setTime((await s.runs()).at(-1).nextAttemptAt)
  }
  await at('10:20')
  expect(slack.messages).toEqual([like(messages[1])])
  await type(sessions[2])
  shop.answer(200)
  shop.requests.length = 0
  await type(sessions[3])
  expect(shop.requests.map(({ json }) => json.data.scheduledAt.slice(11, 16))).toEqual(['08:00', '09:00', '10:00'])
  expect(slack.messages).toEqual([like(messages[1]), like(messages[2])])
  expect([sessions.length, messages.length]).toEqual([4, 3])
})
