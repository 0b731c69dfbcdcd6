import type { Caller } from '../../access/caller.js'
import { permit } from '../../access/permissions.js'
import { tables } from '../../db/bulk/tables.js'
import type { Alert } from '../../db/entities/alerts.js'
import { allOf, type Bind, count, select, underSql } from '../../db/select.js'
import type { Optional } from '../../model/inputs.js'
import { readNodePath } from '../../model/node-path.js'
import { seesActivitySql } from '../activities/read.js'
import type { App } from '../app.js'
import { groupedBy, readId } from '../ids.js'
import { LivePage, selectWithPosition } from '../live-page.js'
import { isIdKey, type Keyset, type PageArgs, readPageRequest } from '../paging.js'

const NEWEST: Keyset<string> = { name: 'alerts', isKey: isIdKey }
const COLUMNS = tables.alert.select('t')

/** An alert is seen with its activity. */
const seesAlertSql = (caller: Caller, bind: Bind) =>
  !caller.isAdmin && `t.activity_id in (select id from activity a where ${seesActivitySql(caller, bind)})`

/** Newest first. */
export async function listAlerts(
  app: App,
  caller: Caller,
  args: PageArgs & Optional<{ open: boolean; scheduledActivityId: string; underNodePath: string }>,
) {
  permit(caller, 'alerts')
  const request = readPageRequest(args, NEWEST)
  const activityId = args.scheduledActivityId == null ? null : readId(args.scheduledActivityId, ['scheduledActivityId'])
  const path = args.underNodePath ? readNodePath(args.underNodePath, ['underNodePath']) : null
  const matching = (bind: Bind) =>
    `from alert t where ${allOf(
      seesAlertSql(caller, bind),
      args.open != null && `t.resolved_at is ${args.open ? '' : 'not '}null`,
      activityId && `t.activity_id = ${bind(activityId)}`,
      path && `t.activity_id in (select id from activity where ${underSql('node_path', path, bind)})`,
    )}`
  const { rows, position } = await selectWithPosition<Alert>(
    app,
    (bind) =>
      `select ${COLUMNS} ${matching(bind)} and ${allOf(request.after && `t.id < ${bind(request.after)}`)}
       order by t.id desc limit ${request.size + 1}`,
  )
  return new LivePage(request, rows, (row) => row.id, { app, position, count: () => count(app.db, matching) })
}

/** For each activity, which the caller has been given, its open alerts, oldest first. */
export async function readOpenAlerts(app: App, caller: Caller, activityIds: readonly string[]): Promise<Alert[][]> {
  const rows = await select<Alert>(
    app.db,
    (bind) =>
      `select ${COLUMNS} from alert t where t.activity_id = any(${bind(activityIds)}::uuid[])
         and ${allOf('t.resolved_at is null', seesAlertSql(caller, bind))} order by t.id`,
  )
  return groupedBy(activityIds, rows, (row) => row.activityId)
}
