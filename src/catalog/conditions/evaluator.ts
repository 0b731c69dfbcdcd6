// The server's side of `thread.ts`. The thread starts when it is first asked, and ends when it has been idle for a while.
import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import { builtFile } from '../../model/built-file.js'
import type { Analysis, Answer, Question, ToThread } from './messages.js'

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
  thread ??= new Worker(builtFile('bundle/condition-thread.js'), { execArgv: [] })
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
