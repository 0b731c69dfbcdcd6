import { AuditEntry, Reservation } from '../entities/accounts.js'
import { Activity, ActivityState, AgentGrant, Enabling, Revision } from '../entities/activity.js'
import { Alert } from '../entities/alerts.js'
import { Agent, Token, User } from '../entities/credentials.js'
import { Notification, TriggerEvent } from '../entities/messages.js'
import { ActiveRun, PastAttempt, RunHistory, RunLog } from '../entities/run.js'
import { Approval, EventWait, WaitCheck } from '../entities/waits.js'
import { Table } from './table.js'

export const tables = {
  activity: new Table(Activity),
  state: new Table(ActivityState),
  revision: new Table(Revision),
  enabling: new Table(Enabling),
  grant: new Table(AgentGrant),
  run: new Table(ActiveRun),
  history: new Table(RunHistory),
  pastAttempt: new Table(PastAttempt),
  runLog: new Table(RunLog),
  alert: new Table(Alert),
  notification: new Table(Notification),
  triggerEvent: new Table(TriggerEvent),
  waitCheck: new Table(WaitCheck),
  eventWait: new Table(EventWait),
  approval: new Table(Approval),
  reservation: new Table(Reservation),
  audit: new Table(AuditEntry),
  user: new Table(User, 'app_user'),
  agent: new Table(Agent),
  token: new Table(Token),
}
