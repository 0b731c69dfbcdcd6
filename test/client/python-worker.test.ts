import { execa } from 'execa'
import { expect, it, onTestFinished } from 'vitest'
import { heard, PATIENT } from '../cli/punctual.js'
import { startServerProcess } from '../support/process.js'
import { operationsOf } from '../support/scheduler.js'

const FOLDER = 'examples/python-worker'
const hasPython = !(await execa('python3', ['--version'], { reject: false })).failed

it.runIf(hasPython)('carries a run and its claims through a restart of the server', async () => {
  const server = await startServerProcess({ env: { PUNCTUAL_LEASE: '5m' } })
  onTestFinished(() => server.close())
  const s = operationsOf(server)
  const envWith = (token) => ({ env: { PUNCTUAL_URL: server.url, PUNCTUAL_TOKEN: token, no_proxy: '*' } })
  const startWorker = (token) => execa('python3', ['-B', `${FOLDER}/worker.py`], { ...envWith(token), reject: false })
  await execa(process.execPath, [`${FOLDER}/setup.js`], envWith(server.token))
  const [{ id }] = (await server.gql('{ scheduledActivities { nodes { id } } }')).scheduledActivities.nodes
  await s.update(id, { overlapPolicy: 'ALLOW', execution: { retryPolicy: { maximumAttempts: 1 } } })
  const { secret } = await s.must('createToken', { input: { workerActions: ['words.count'] } })
  const worker = startWorker(secret)
  onTestFinished(() => void worker.kill('SIGKILL'))
  const [printed, complaints] = [heard(worker.stdout), heard(worker.stderr)]
  const ends = (run, expected) => expect.poll(() => s.run(run.id), PATIENT).toMatchObject(expected)

  const underWay = await s.runNow(id, { input: { text: 'one two three', seconds: 1 } })
  await expect.poll(printed, PATIENT).toContain(underWay.id)
  await server.kill()
  await expect.poll(complaints, PATIENT).toContain('Trying again')
  await server.restart()
  await ends(underWay, { status: 'SUCCEEDED', attempt: 1, output: { words: 3 } })

  const broken = await s.runNow(id, { input: { text: 'x', seconds: 'soon' } })
  await ends(broken, { status: 'FAILED', error: { type: 'TypeError' } })
  expect(await startWorker('wrong')).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('valid token') })
})
