import { codesIn, type EntryType, namingCondition } from '../../catalog/names.js'
import { latestWorkflow } from '../../catalog/workflows.js'
import type { Activity } from '../../db/entities/activity.js'
import type { Alert } from '../../db/entities/alerts.js'
import type { Workflow } from '../../db/entities/config.js'
import { reserveNames, type UnitOfWork } from '../../engine/index.js'
import { quoted } from '../../model/text.js'

// Looking for a code in the text is several times quicker than parsing it.
const ACTIVITIES = `select a.id, coalesce(a.key, a.name) as name, a.node_path as "nodePath"
  from activity a join activity_state s on s.id = a.id join revision r on r.activity_id = a.id and r.revision = s.revision
  where a.deleted_at is null and ($3::text is null or a.workflow_code = $3)
    and case when r.definition::text like any($4::text[]) then r.definition::jsonb @? $1::jsonpath end limit $2`

// A run keeps the revision that it was fired with, and the workflow's version of that time.
const RUNS = `select distinct coalesce(run.root_id, run.id) as id from active_run run join revision r on r.activity_id = run.activity_id and r.revision = run.revision
  where run.finished_at is null
    and jsonb_set(r.definition::jsonb, '{target,version}', to_jsonb(coalesce(run.workflow_version, 0))) @? $1::jsonpath
  limit $2`

// An alert ends where it was opened, whatever `alertTo` has become.
const ALERTS = `select t.kind, a.id, coalesce(a.key, a.name) as name, a.node_path as "nodePath"
  from alert t join activity a on a.id = t.activity_id where t.id = any(array(
    (select id from alert where resolved_at is null and endpoints::jsonb ? $1 limit $2)
    union (select distinct alert_id from alert_delivery where endpoint = $1 limit $2)
  )) order by t.id limit $2`

type Named = Pick<Activity, 'id' | 'name' | 'nodePath'>

const inWords = ({ id, name, nodePath }: Named) => `the activity ${name === null ? id : quoted(name)} in ${nodePath}`

const pinning = ({ code, version }: Workflow) =>
  `(${namingCondition('workflow', code)} && @.target.version == ${version})`

/**
 * In words, up to `most` of the things that use an entry. Nothing can begin to use it until the transaction, which has
 * `changesConfig`, ends.
 */
export async function findUses(uow: UnitOfWork, type: EntryType, code: string, most: number): Promise<string[]> {
  const { configCache, tx } = uow
  const namesIt = (document: object) => codesIn(document, type).has(code)
  const nodes = [...configCache.nodes.values()].filter(namesIt)
  const versions = [...configCache.workflows.values()].flat().filter(({ deleted, steps }) => !deleted && namesIt(steps))
  const workflows = versions.filter((each) => each === latestWorkflow(configCache, each.code))

  reserveNames(tx, type, [code])
  // An earlier version counts only while an activity or a run is pinned to it.
  const pinned = [...new Set(versions.map((each) => each.code))]
  reserveNames(tx, 'workflow', pinned)
  const path = `$ ? (${[namingCondition(type, code), ...versions.map(pinning)].join(' || ')})`
  const mentions = [code, ...pinned].map((each) => `%"${each}"%`)
  const activities = await tx.query<Named>(ACTIVITIES, [path, most, type === 'workflow' ? code : null, mentions])
  const uses = [
    ...nodes.map((node) => `the node ${node.path}`),
    ...workflows.map((each) => `the workflow ${quoted(each.code)}`),
    ...activities.map(inWords),
  ]
  // A calendar has had its say by the time there is a run.
  if (uses.length > 0 || type === 'calendar') return uses.slice(0, most)
  const runs = await tx.query<{ id: string }>(RUNS, [path, most])
  const alerts = type === 'endpoint' ? await tx.query<Named & Pick<Alert, 'kind'>>(ALERTS, [code, most]) : []
  return [
    ...runs.map(({ id }) => `the active run ${id}`),
    ...alerts.map((alert) => `the ${alert.kind} alert of ${inWords(alert)} (until its all-clear is delivered)`),
  ].slice(0, most)
}
