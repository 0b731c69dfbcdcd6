// The thread in which CEL runs. Nested macros and regular expressions can take any time, so all of it has a time limit.
import { createContext, Script } from 'node:vm'
import { parentPort } from 'node:worker_threads'
import { Environment, type ParseResult } from '@marcbachmann/cel-js'
import { LRUCache } from 'lru-cache'
import { isJsonObject, type Json } from '../../model/json.js'
import { LIMITS } from '../../model/limits.js'
import { analyse, summaryOf } from './analyse.js'
import type { Answer, Question, ToThread } from './messages.js'

/** What a batch gets, since its transaction holds locks meanwhile. */
const BATCH_MS = 50

const environment = new Environment({ homogeneousAggregateLiterals: false, enableOptionalTypes: true })
  .registerVariable('input', 'dyn')
  .registerVariable('steps', 'map<string, dyn>')
const programs = new LRUCache<string, ParseResult>({ max: 1000, memoMethod: (text) => environment.parse(text) })

/** The library tells an object's type by its `constructor`, which may be a key of the user's. */
function withMaps(value: Json): unknown {
  if (Array.isArray(value)) return value.map(withMaps)
  return isJsonObject(value) ? new Map(Object.entries(value).map(([key, item]) => [key, withMaps(item)])) : value
}

function answer({ text, input, steps }: Question): Answer {
  try {
    const value: unknown = programs.memo(text)({ input: withMaps(input), steps: withMaps(steps) })
    return typeof value === 'boolean' ? value : 'It gave a value that is no boolean'
  } catch (error) {
    return summaryOf(error)
  }
}

const CALL = new Script('work()')
const caller = createContext()

/** Returns false if the work was stopped. */
function endsWithin(timeout: number, work: () => void): boolean {
  try {
    CALL.runInContext(Object.assign(caller, { work }), { timeout })
    return true
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    // A program that was stopped may have been left half changed.
    programs.clear()
    return false
  }
}

/** Answers the first at least. The one at which the batch's time runs out gets the whole limit to itself. */
function evaluate(questions: Question[]): Answer[] {
  const answers: Answer[] = []
  endsWithin(BATCH_MS, () => questions.forEach((question) => answers.push(answer(question))))
  const stopped = questions[answers.length]
  if (!stopped) return answers
  let last: Answer = `It took longer than the limit of ${LIMITS.conditionMs} ms`
  endsWithin(LIMITS.conditionMs, () => (last = answer(stopped)))
  return [...answers, last]
}

parentPort!.on('message', (message: ToThread) =>
  parentPort!.postMessage(
    'analyse' in message ? analyse(message.analyse, (text) => environment.parse(text)) : evaluate(message.evaluate),
  ),
)
