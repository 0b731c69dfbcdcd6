// A remote worker in a process of its own, which claims nothing until it is told to begin.
import { createClient } from '../../dist/src/client/index.js'
import { hit, offer } from './probe.mjs'

let stopping, working

offer({
  begin({ url, token, action, concurrency }) {
    stopping = new AbortController()
    const actions = { [action]: ({ n }) => hit(n) }
    working = createClient({ url, token }).work({ actions, concurrency, signal: stopping.signal })
  },
  async end() {
    stopping.abort()
    await working
  },
})
