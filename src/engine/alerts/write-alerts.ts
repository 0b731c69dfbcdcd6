// Saves the alerts that a unit of work has opened and resolved, with a delivery for each endpoint that is to hear.
import { admitsAlerts } from '../../catalog/endpoints.js'
import { binaryArray } from '../../db/bulk/binary-array.js'
import { fromMillis } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import { ownerOf } from '../../model/definition.js'
import { lineageOf } from '../../model/node-path.js'
import { ALERT_PHRASES, labelOf } from '../runs/wording.js'
import type { UnitOfWork } from '../unit-of-work/unit-of-work.js'
import { tellOfUndelivered } from './undelivered.js'

const RESOLVE = `update alert set resolved_at = greatest(opened_at, ${fromMillis('$2')}) where id = any($1::uuid[])`

const DELIVER = `insert into alert_delivery (alert_id, activity_id, endpoint, type)
  select id, activity_id, endpoint, type
  from unnest($1::uuid[], $2::text[]) with ordinality change(id, type, place)
    join alert using (id) cross join json_array_elements_text(endpoints) endpoint
  order by place`

/** Finds the endpoints of each alert that has opened. */
export async function addressAlerts(uow: UnitOfWork): Promise<void> {
  const { configCache, credentials } = uow
  const opened = uow.pending.alerts.filter((change) => change.type === 'alert.opened')
  await credentials.loadOwners(opened.flatMap(({ definition }) => (definition.alertTo ? definition : [])))
  for (const { alert, definition } of opened) {
    const codes = new Set(lineageOf(definition.nodePath).flatMap((path) => configCache.nodes.get(path)?.alertTo ?? []))
    for (const code of definition.alertTo ?? []) {
      const endpoint = configCache.endpoints.get(code)
      if (codes.has(code) || !endpoint || admitsAlerts(endpoint, credentials, definition)) codes.add(code)
      else {
        const title = `${labelOf(definition, alert.activityId)} ${ALERT_PHRASES[alert.kind].opened}`
        tellOfUndelivered(uow, code, title, `It no longer admits ${ownerOf(definition)}.`, alert.runId)
      }
    }
    alert.endpoints = [...codes]
  }
}

/** Comes after the write of the states, which takes the activities' locks if nothing has. */
export function writeAlerts(uow: UnitOfWork): void {
  const { tx, now, runtime } = uow
  const changes = uow.pending.alerts.splice(0)
  const opened = new Map(changes.flatMap((each) => (each.type === 'alert.opened' ? [[each.id, each.alert]] : [])))
  const resolved = changes.filter(({ type }) => type === 'alert.resolved').map(({ id }) => id)
  for (const id of resolved) if (opened.has(id)) opened.get(id)!.resolvedAt = now
  // First, since only one of a kind may be open.
  if (resolved.length > 0) tx.defer({ text: RESOLVE, values: [binaryArray('uuid', resolved), now] })
  tables.alert.insert(tx, [...opened.values()])
  const told = changes.filter(({ id }) => opened.get(id)?.endpoints.length !== 0)
  if (told.length === 0) return
  const [ids, types] = [told.map(({ id }) => id), told.map(({ type }) => type)]
  tx.defer({ text: DELIVER, values: [binaryArray('uuid', ids), binaryArray('text', types)] })
  uow.afterCommit(() => runtime.engine.lookAround())
}
