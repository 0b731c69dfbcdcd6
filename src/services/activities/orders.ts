// The orders of the list of activities, with their cursors and indexes.
import type { ActivityView } from '../../db/activity-view.js'
import { fromMillis } from '../../db/bulk/table.js'
import { allOf, type Bind } from '../../db/select.js'
import type { ScheduledActivityOrder } from '../../model/enums.js'
import { isInRange } from '../../model/instant-range.js'
import { storable } from '../../model/text.js'
import { isIdKey, type Keyset } from '../paging.js'
import { type ActivityFilter, SORTED_NAME } from './filter.js'

export type Key = [sortedOn: string | number | null, id: string]

export interface Order extends Keyset<Key> {
  keyOf(view: ActivityView): Key
  orderBy: string
  /** The filters that have an index in this order. */
  indexed: (keyof ActivityFilter)[]
  /** The stretches that follow a key, in order. Each is one range of an index. */
  stretches(after: Key | undefined, filter: ActivityFilter, bind: Bind): { where?: string; orderBy?: string }[]
}

const keyWith =
  (isSortedOn: (value: unknown) => boolean) =>
  (key: unknown): key is Key =>
    Array.isArray(key) && isSortedOn(key[0]) && isIdKey(key[1])

const isInstant = (value: unknown) => typeof value === 'number' && Number.isInteger(value) && isInRange(value)

// Both tables get the bound, or a merge join would read one of them from its very end.
const idsPast = (operator: '<' | '>', id: string) => `a.id ${operator} ${id} and s.id ${operator} ${id}`

export const ORDERS: Record<ScheduledActivityOrder, Order> = {
  NEWEST: {
    name: 'newest',
    isKey: keyWith((value) => value === null),
    keyOf: ({ activity }) => [null, activity.id],
    orderBy: 'a.id desc',
    indexed: ['nodePath', 'action', 'workflowCode', 'createdBy', 'ownedBy'],
    stretches: (after, _filter, bind) => [{ where: after && idsPast('<', bind(after[1])) }],
  },
  NAME: {
    name: 'name',
    isKey: keyWith((value) => typeof value === 'string' && storable(value) === value),
    keyOf: ({ activity }) => [activity.name ?? activity.key ?? '', activity.id],
    orderBy: `${SORTED_NAME}, a.id`,
    indexed: [],
    stretches: (after, _filter, bind) => [
      {
        where: after && `(${SORTED_NAME}, a.id) > (lower(${bind(after[0])} collate "C"), ${bind(after[1])})`,
      },
    ],
  },
  NEXT_RUN: {
    name: 'nextRun',
    isKey: keyWith((value) => value === null || isInstant(value)),
    keyOf: ({ activity, state }) => [state.nextRunAt, activity.id],
    orderBy: 's.next_run_at, s.id',
    indexed: [],
    stretches(after, filter, bind) {
      const idle = { where: 's.next_run_at is null', orderBy: 's.id' }
      if (after?.[0] === null) return [{ ...idle, where: allOf(idle.where, idsPast('>', bind(after[1]))) }]
      const later = after && `(s.next_run_at, s.id) > (${fromMillis(bind(after[0]))}, ${bind(after[1])})`
      // A disabled activity is due only while it waits to be enabled again, and those have an index of their own.
      const paused = filter.enabled === false && 's.review_at is not null'
      return [{ where: allOf('s.next_run_at is not null', paused, later) }, idle]
    },
  },
}
