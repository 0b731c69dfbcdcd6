import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { describe, expect, it, onTestFinished } from 'vitest'
import { listening } from './listening.js'
import { canServeNames, startNameServer, startResolvingWith } from './name-server.js'
import { ONCE } from './scheduling.js'

const started = async (user, target) => user.start(await user.create(target, ONCE))
const ended = (user, id) => user.until(id, { status: expect.stringMatching(/SUCCEEDED|FAILED|TIMED_OUT/) })

/** A receiver that is stopped with a full backlog, so that a connection to it waits as one to a distant host does. */
async function startStalled(host, port = 0) {
  const program = `const server = http.createServer((_, response) => response.end('${host}'))
    server.listen({ host: '${host}', port: ${port}, backlog: 1 }, () => {
      fs.writeSync(1, String(server.address().port))
      process.kill(process.pid, 'SIGSTOP')
    })`
  const child = spawn(process.execPath, ['--eval', program])
  onTestFinished(() => void child.kill('SIGKILL'))
  port = Number(await once(child.stdout, 'data'))
  const fillers = [0, 1].map(() => connect(port, host).on('error', () => {}))
  await Promise.all(fillers.map((socket) => once(socket, 'connect')))
  return { port, resume: () => child.kill('SIGCONT') }
}

describe.runIf(canServeNames)("a receiver's name", () => {
  it('holds up neither other names nor the server, however slow it and many like it are', async () => {
    const port = await listening(createServer((_, response) => response.end()))
    const names = await startNameServer(['quick.test', 'short.corp.test', 'database.test'])
    const { pid, user } = await startResolvingWith(names, '127.0.0.1 listed.test')
    const to = (name) => ({ outbound: { url: `http://${name}:${port}` } })
    const slow = Array.from({ length: 20 }, (_, n) => `slow${n}.test`)
    const stuck = await Promise.all([...slow, ...slow].map((name) => started(user, to(name))))
    await expect.poll(() => [...names.asked], { timeout: 30_000 }).toEqual(expect.arrayContaining(slow))

    const ownLookup = { actionCall: { action: 'lookup', input: 'database.test' } }
    for (const target of [to('quick.test'), to('short'), to('listed.test'), ownLookup]) {
      expect(await ended(user, await started(user, target))).toMatchObject({ status: 'SUCCEEDED' })
    }
    expect((await ended(user, await started(user, to('absent.test')))).error.message).toMatch(/ENOTFOUND/)
    expect((await ended(user, stuck[0])).error.message).toMatch(/no connection within 10 s/)

    const resolver = () => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').trim()
    process.kill(Number(resolver()), 'SIGKILL')
    await expect.poll(resolver).toBe('')
    expect((await ended(user, await started(user, to('quick.test')))).status).toBe('SUCCEEDED')
  })

  it('may have several addresses, of which the one that works is more than 250 ms away', async () => {
    const distant = await startStalled('127.0.0.1')
    await startStalled('127.0.0.2', distant.port)
    const { user } = await startResolvingWith(await startNameServer([]), '127.0.0.1 far.test\n127.0.0.2 far.test')
    const id = await started(user, { outbound: { url: `http://far.test:${distant.port}` } })
    await user.until(id, { status: 'RUNNING' })
    await setTimeout(800)
    distant.resume()
    expect(await ended(user, id)).toMatchObject({ status: 'SUCCEEDED', output: { body: '127.0.0.1' } })
  })
})
