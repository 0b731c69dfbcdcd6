import { readNames } from '../../catalog/saved-fields.js'
import { fromMillis } from '../../db/bulk/table.js'
import { tables } from '../../db/bulk/tables.js'
import type { Optional } from '../../model/inputs.js'
import { withoutBlanks } from '../../model/json.js'
import { checkTemplates, hasTemplate } from '../../model/template.js'
import { instant, quoted } from '../../model/text.js'
import { formatDuration } from '../../time/duration.js'
import type { Kind } from '../kind.js'
import { readTitle, renderWithin } from '../message-text.js'
import { readTimeout, timedOut } from '../wait-timeout.js'

type ApprovalInput = { title: string; timeout: number } & Optional<{ groups: string[] }>

interface ApprovalTarget {
  type: 'APPROVAL'
  title: string
  groups?: string[]
  timeout: number
}

const CLOSE = `update approval set closed_at = ${fromMillis('$2')} where id = any($1::uuid[])`

/** A wait that `services/approvals/answer.ts` ends. */
export const approval: Kind<ApprovalInput, ApprovalTarget> = {
  type: 'APPROVAL',
  member: 'approval',

  read(input, _stored, _setting, roots) {
    const title = readTitle(input.title)
    checkTemplates({ title }, { ...roots, input: true }, [])
    const groups = input.groups?.length ? readNames(input.groups, ['groups']) : null
    return withoutBlanks<ApprovalTarget>({ type: 'APPROVAL', title, groups, timeout: readTimeout(input.timeout) })
  },

  asInput: ({ type, ...fields }) => ({ ...fields, timeout: formatDuration(fields.timeout) }),
  templated: ({ title }) => title,

  admit(target, firing) {
    if (!hasTemplate(target.title)) return { target, input: null }
    const rendered = { ...target, title: renderWithin(target.title, () => firing.scope(), ['title']) }
    return { target: rendered, input: null }
  },

  begin: () => ({ kind: 'wait' }),
  wait: {
    duration: ({ timeout }) => timeout,
    expire: ({ timeout }) => timedOut('Nobody answered', timeout),
    describe: ({ title }) => `It waits for an answer to ${quoted(title)}.`,

    async began(waits, { sql, publicUrl, now }) {
      const url = publicUrl && `${publicUrl}/approvals`
      const rows = waits.map(({ run: { id, activityId }, target: { title, groups = [] }, expiresAt, notify }) => {
        const message = `Answer by ${instant(expiresAt)}, under Approvals in the dashboard, or with "punctual approve ${id}" or "punctual deny ${id}".`
        notify({ groups }, { title: `Approval needed: ${title}`, message, url })
        return { id, activityId, title, groups, requestedAt: now, expiresAt, closedAt: null, outcome: null }
      })
      tables.approval.insert(sql, rows)
    },

    async ended(runIds, { sql, now }) {
      sql.defer({ text: CLOSE, values: [runIds, now] })
    },
  },
}
