// The server's side of `thread.ts`. The thread starts when it is first asked, and ends when it has been idle for a while.
import { once } from 'node:events'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { Analysis, Answer, Question, ToThread } from './messages.js'

// A worker runs compiled code, even when this module is run from its source.
const packageRoot = dirname(createRequire(import.meta.url).resolve('punctual/package.json'))
const THREAD_FILE = join(packageRoot, 'dist/src/catalog/conditions/thread.js')
const IDLE = 5 * 60_000

let thread: Worker | undefined
let idle: NodeJS.Timeout | undefined
let turn: Promise<unknown> = Promise.resolve()

function end(): void {
  void thread?.terminate()
  thread = undefined
}

async function exchange(message: ToThread): Promise<unknown> {
  clearTimeout(idle)
  // The process's own flags may be ones that a worker refuses.
  thread ??= new Worker(THREAD_FILE, { execArgv: [] })
  thread.postMessage(message)
  try {
    return (await once(thread, 'message'))[0]
  } catch (error) {
    end()
    throw error
  } finally {
    thread?.unref()
    idle = setTimeout(end, IDLE).unref()
  }
}

function ask<Reply>(message: ToThread): Promise<Reply> {
  const reply = turn.then(() => exchange(message))
  turn = reply.catch(() => {})
  return reply as Promise<Reply>
}

export const analyseCondition = (text: string) => ask<Analysis>({ analyse: text })

/** The answers to the first of the questions: to all, unless they take long. */
export const evaluateConditions = (questions: Question[]) => ask<Answer[]>({ evaluate: questions })
