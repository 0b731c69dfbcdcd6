import { client } from '../../data/client.js'
import { now } from '../../data/clock.js'
import {
  type ActivityType,
  OffersDocument,
  OwnQuotasDocument,
  PlannedFiresDocument,
} from '../../generated/operations.js'
import { DAY, iso, MINUTE } from '../../ui/words.js'

const USUAL = '*/5 * * * *'
const HOURLY = '0 * * * *'
const USUAL_FIRES = DAY / (5 * MINUTE)

/** What the dialog offers, and the fires that the caller has planned already where they could matter. */
export async function readChoices(username: string) {
  const [offers, { me }] = await Promise.all([client.request(OffersDocument), client.request(OwnQuotasDocument)])
  const quotas = [...me.user.quotas, ...(me.agent?.quotas ?? [])]
  const planned = quotas.some(({ kind, limit }) => kind.startsWith('DAILY') && (limit ?? 0) >= USUAL_FIRES)
    ? (await client.request(PlannedFiresDocument, { until: iso(now() + DAY), createdBy: username })).upcomingOccurrences
    : []
  return { ...offers, quotas, planned: planned.map(({ activity }) => activity.activityType) }
}

export type Choices = Awaited<ReturnType<typeof readChoices>>

/** Every five minutes, unless a quota would refuse that. */
export function firstCron({ quotas, planned }: Choices, target: ActivityType): string {
  const isTight = quotas.some(({ kind, limit }) => {
    const notifying = kind === 'DAILY_NOTIFY_FIRES'
    if (limit === null || !kind.endsWith('FIRES') || (notifying && target !== 'NOTIFY')) return false
    return planned.filter((type) => !notifying || type === 'NOTIFY').length + USUAL_FIRES > limit
  })
  return isTight ? HOURLY : USUAL
}
