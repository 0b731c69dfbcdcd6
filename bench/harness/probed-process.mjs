import { once } from 'node:events'
import { startProcess } from './processes.mjs'

/** Runs a Node program that calls the probe's `offer`, and gives it with the methods and facts that it offered. */
export async function startProbed(args, { env, stdout = 'ignore', cwd } = {}) {
  const started = startProcess(process.execPath, args, {
    cwd,
    env: { PATH: process.env.PATH, TZ: 'UTC', ...env },
    stdio: ['ignore', stdout, 'inherit', 'ipc'],
    serialization: 'advanced',
  })
  const { child, whileAlive } = started
  const [{ methods, facts }] = await whileAlive(once(child, 'message'))

  const waiting = new Map()
  let calls = 0
  child.on('message', ({ id, result, error }) => {
    if (error) waiting.get(id).reject(new Error(error))
    else waiting.get(id).resolve(result)
    waiting.delete(id)
  })
  const call = (method, args) =>
    whileAlive(
      new Promise((resolve, reject) => {
        waiting.set(++calls, { resolve, reject })
        child.send({ id: calls, method, args }, (error) => error && reject(error))
      }),
    )
  const offered = methods.map((method) => [method, (...args) => call(method, args)])
  return { ...started, ...facts, ...Object.fromEntries(offered) }
}
