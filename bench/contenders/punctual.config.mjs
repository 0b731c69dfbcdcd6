// The config module of the server under test.
import { Session } from 'node:inspector/promises'
import { times } from '../harness/lists.mjs'
import { hit, offer } from '../harness/probe.mjs'

offer({
  /** The megabytes of JavaScript objects that are still reachable. */
  async liveHeap() {
    const inspector = new Session()
    inspector.connect()
    await inspector.post('HeapProfiler.collectGarbage')
    setImmediate(() => inspector.disconnect())
    return process.memoryUsage().heapUsed / 1e6
  },
})

const forEveryone = (handler) => ({ handler, groups: ['*'] })

export default {
  actions: {
    'bench.note': forEveryone(({ n }) => hit(n)),
    'bench.echo': forEveryone((input) => input),
    'bench.numbers': forEveryone(({ first, count }) => times(count, (index) => ({ n: first + index }))),
    'bench.fail': forEveryone(() => {
      throw Object.assign(new Error('It fails for good.'), { retryable: false })
    }),
    'bench.mended': forEveryone(({ n }, { runId, originalRunId }) => {
      if (runId === originalRunId) throw Object.assign(new Error('Only its retry succeeds.'), { retryable: false })
      hit(n)
    }),
    'bench.stumble': forEveryone(({ n }, { attempt }) => {
      if (attempt === 1) throw new Error('The first attempt fails.')
      hit(n)
    }),
  },
}
