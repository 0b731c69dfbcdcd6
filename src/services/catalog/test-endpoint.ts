import type { Caller } from '../../access/caller.js'
import { checkEndpoint } from '../../catalog/endpoints.js'
import { newId } from '../../db/ids.js'
import { alertMessage } from '../../engine/index.js'
import { DEFAULT_NODE_PATH } from '../../model/node-path.js'
import { invalid } from '../../model/refusal.js'
import type { App } from '../app.js'
import { guarded, mutate } from '../mutate.js'

function sampleMessage({ clock, settings }: App, { username }: Caller) {
  const id = newId(clock.now())
  const message = `${username} sent this sample to test the endpoint. Nothing is wrong.`
  const alert = {
    id,
    activityId: id,
    kind: 'FAILING',
    runId: null,
    message,
    openedAt: clock.now(),
    resolvedAt: null,
  } as const
  const activity = { name: 'Test alert', key: null, nodePath: DEFAULT_NODE_PATH, deletedAt: null }
  const sample = alertMessage('alert.opened', alert, activity, undefined)
  const link = settings.publicUrl ?? null
  return { ...sample, title: 'Test alert from Punctual', link, data: { ...sample.data, url: link, test: true } }
}

/** The sample is sent outside any transaction, which a slow receiver would hold open. */
export async function testEndpoint(app: App, caller: Caller, { code }: { code: string }) {
  const mutation = { operation: 'testEndpoint', subject: code }
  const endpoint = await guarded(app, caller, mutation, async () => {
    await app.configCache.refresh(app.db)
    const found = checkEndpoint(app.configCache, caller, code.trim(), ['code'])
    const result = await app.executor.sendMessage(found.code, sampleMessage(app, caller))
    if (result.kind === 'failed') throw invalid(['code'], `The sample alert was not delivered. ${result.error.message}`)
    return found
  })
  return mutate(app, caller, mutation, () => ({ endpoint, secret: null }))
}
