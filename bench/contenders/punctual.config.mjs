// The config module of the server under test.
import { hit, offer } from '../harness/probe.mjs'

offer()

const forEveryone = (handler) => ({ handler, groups: ['*'] })

export default {
  actions: {
    'bench.note': forEveryone(({ n }) => hit(n)),
  },
}
