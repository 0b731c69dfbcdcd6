import { useEffect, useRef, useState } from 'react'
import { toast } from 'sonner'
import { useCaller } from '../data/caller.js'
import { useLive } from '../data/live.js'
import {
  ApprovalIdsDocument,
  ConfirmationsDocument,
  LatestNotificationsDocument,
  type NotificationRowFragment,
  OpenAlertIdsDocument,
} from '../generated/operations.js'
import { createStore } from '../store.js'
import { plainly } from '../ui/plainly.js'

const MOST_COUNTED = 9

// The server keeps no read marks, so this browser remembers the newest id that each user has seen. Ids rise with time.
const marks = createStore(0)
const markKey = (username: string) => `punctual.seen.${username}`
export const lastSeen = (username: string) => localStorage.getItem(markKey(username)) ?? ''

export function markSeen(username: string, id: string): void {
  if (id <= lastSeen(username)) return
  localStorage.setItem(markKey(username), id)
  marks.set(marks.get() + 1)
}

/** What a notify activity sends is its user's own text. The rest is the server's. */
export const textOfNotification = ({ message, run }: NotificationRowFragment) =>
  message && run?.activity.activityType !== 'NOTIFY' ? plainly(message) : message

// A request to confirm has no event.
export const useConfirmations = (enabled = true) => useLive(ConfirmationsDocument, {}, { poll: 5000, enabled })

/** An approver is notified of a question, but hears of no answer to it, nor of anything else about its run. */
export const ASKED = { watch: { notifications: true }, poll: 5000 } as const

/** False while the first page is being read and drawn, which the counts would otherwise hold up. */
function useIsPageOpen(): boolean {
  const [isOpen, setOpen] = useState(false)
  useEffect(() => {
    const timer = setTimeout(() => setOpen(true), 450)
    return () => clearTimeout(timer)
  }, [])
  return isOpen
}

/** How many things wait for the user, by the address of their page. It also announces each new notification. */
export function useWaiting(): Record<string, string | undefined> {
  const { username, may } = useCaller()
  const enabled = useIsPageOpen()
  const options = { watch: { notifications: true }, enabled: enabled && may('notifications') } as const
  const latest = useLive(LatestNotificationsDocument, {}, options).data?.notifications.nodes
  const confirmations = useConfirmations(enabled).data?.confirmations ?? []
  const first = MOST_COUNTED + 1
  const approvals = useLive(ApprovalIdsDocument, { first }, { ...ASKED, enabled: enabled && may('approvals') }).data
    ?.approvals
  // Polled, since on a busy server every page would otherwise read this after each run.
  const alerts = useLive(OpenAlertIdsDocument, { first }, { poll: 5000, enabled }).data?.alerts
  const announced = useRef<string>(undefined)
  marks.use()

  useEffect(() => {
    if (!latest) return
    const [newest] = latest
    if (newest && announced.current !== undefined && newest.id > announced.current) {
      toast(newest.title, { id: 'notification', description: textOfNotification(newest)?.slice(0, 200) })
    }
    announced.current = newest?.id ?? ''
  }, [latest])

  const text = (count: number) => (count === 0 ? undefined : count > MOST_COUNTED ? `${MOST_COUNTED}+` : String(count))
  return {
    '/notifications': text(latest?.filter(({ id }) => id > lastSeen(username)).length ?? 0),
    '/alerts': text(alerts?.nodes.length ?? 0),
    '/approvals': text(approvals?.nodes.length ?? 0),
    '/confirmations': text(confirmations.length),
  }
}
