// The floor of the webhooks: one timer and the requests, with nothing stored.
import { sleepUntil } from '../harness/clock.mjs'
import { inParallel } from '../harness/lists.mjs'
import { offer } from '../harness/probe.mjs'
import { handle, payloadOf, webhookSecret } from './peer-handler.mjs'

let sending

offer(
  {
    addOneOffs(items) {
      const payloads = items.map(payloadOf)
      sending = sleepUntil(items[0].at).then(() => inParallel(64, payloads, (payload) => handle(payload, payload.n)))
    },
    isIdle: () => sending.then(() => true),
  },
  { webhookSecret, forgets: 'everything' },
)
