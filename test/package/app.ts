// .ci/package compiles this beside the installed package, under `tsc --strict`, and runs it.
import { defineAction } from 'punctual'
import { createPunctual, type Transaction } from 'punctual/app'
import { createClient } from 'punctual/client'
import { createTestPunctual } from 'punctual/testing'
import { z } from 'zod'

let heard = (_days: number) => {}
const input = z.object({ userId: z.string(), days: z.number().default(3) })
const remind = defineAction({ code: 'remind', input, handler: ({ days }) => heard(days) })

const punctual = await createPunctual({ actions: [remind], dataDir: 'in-app', port: 0 })
const client = createClient({ url: punctual.url!, token: punctual.token! })
for (const face of [punctual, client]) {
  const ran = new Promise((resolve) => (heard = resolve))
  await face.schedule(remind, { userId: 'a' }, { at: new Date() })
  console.log(await ran)
}
await punctual.stop()

void ((tx: Transaction) => [
  punctual.cancel('key', { tx }),
  punctual.schedule('by its code', [1], { cron: '@daily', timeZone: 'UTC', endAt: new Date(), tx }),
  client.work({ actions: [remind] }),
  createTestPunctual({ actions: { remind }, now: new Date() }).then((test) => test.advance('3d')),
  // @ts-expect-error The input is misspelt.
  punctual.schedule(remind, { usrId: 'a' }, { in: '3d' }),
  // @ts-expect-error The input has the wrong type.
  client.schedule(remind, { userId: 5 }, { in: '3d' }),
  // @ts-expect-error There are two kinds of schedule.
  punctual.schedule(remind, { userId: 'a' }, { in: '3d', cron: '@daily' }),
  // @ts-expect-error The client has no transactions.
  client.schedule(remind, { userId: 'a' }, { in: '3d', tx }),
  // @ts-expect-error The handler gets what the schema gives.
  defineAction({ code: 'other', input, handler: ({ nope }) => nope }),
])
