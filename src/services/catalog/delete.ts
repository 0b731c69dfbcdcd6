import type { Caller } from '../../access/caller.js'
import { readCode } from '../../catalog/code.js'
import type { EntryType } from '../../catalog/names.js'
import { latestWorkflow } from '../../catalog/workflows.js'
import type { ConfigCache } from '../../db/config-cache.js'
import { EndpointRate } from '../../db/entities/accounts.js'
import { Calendar, Endpoint, Workflow } from '../../db/entities/config.js'
import type { UnitOfWork } from '../../engine/index.js'
import { conflict, notFound } from '../../model/refusal.js'
import { quoted } from '../../model/text.js'
import { originOf } from '../../targets/http-url.js'
import type { App } from '../app.js'
import { mutate } from '../mutate.js'
import { findUses } from './find-uses.js'

const MOST_NAMED = 10
const all = new Intl.ListFormat('en')

function deleting<Found>(
  operation: string,
  type: EntryType,
  find: (configCache: ConfigCache, code: string) => Found | undefined,
  remove: (uow: UnitOfWork, found: Found) => unknown,
) {
  return (app: App, caller: Caller, args: { code: string; dryRun?: boolean | null }) =>
    mutate(app, caller, { operation, subject: args.code, changesConfig: true }, async (uow, audit) => {
      const code = readCode(args.code, ['code'])
      const found = find(uow.configCache, code)
      if (!found) throw notFound(['code'], `${type} ${quoted(code)}`)
      const uses = await findUses(uow, type, code, MOST_NAMED + 1)
      if (uses.length > 0) {
        const named = all.format(uses.length > MOST_NAMED ? uses.with(MOST_NAMED, 'more') : uses)
        const cure = 'Change or delete what uses it, and let its runs end or cancel them.'
        throw conflict(['code'], `The ${type} ${quoted(code)} is used by ${named}. ${cure}`)
      }
      if (!args.dryRun) await remove(uow, found)
      audit.changes = args.dryRun ? { code, dryRun: true } : { code }
      return {}
    })
}

export const deleteCalendar = deleting(
  'deleteCalendar',
  'calendar',
  ({ calendars }, code) => calendars.get(code),
  (uow, { code, name }) => {
    const spec = { timeZone: 'UTC', dates: [], periods: [], crons: [], ics: null }
    uow.saveConfig(Calendar, { code, name, spec, deleted: true })
  },
)

export const deleteEndpoint = deleting(
  'deleteEndpoint',
  'endpoint',
  ({ endpoints }, code) => endpoints.get(code),
  (uow, endpoint) => {
    const credentials = {
      url: originOf(endpoint.url),
      routingKey: null,
      headers: null,
      secret: '',
      oldSecret: null,
      oldSecretUntil: null,
    }
    uow.saveConfig(Endpoint, { ...endpoint, ...credentials, enabled: false, deleted: true })
    return uow.tx.em.nativeDelete(EndpointRate, { code: endpoint.code })
  },
)

/** Its versions keep their numbers and steps, since a server may still be stopping a run that was cancelled. */
export const deleteWorkflow = deleting(
  'deleteWorkflow',
  'workflow',
  (configCache, code) => latestWorkflow(configCache, code) && configCache.workflows.get(code),
  (uow, versions) => {
    for (const version of versions) if (!version.deleted) uow.saveConfig(Workflow, { ...version, deleted: true })
  },
)
