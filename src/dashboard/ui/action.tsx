import { type ComponentProps, useState } from 'react'
import { toast } from 'sonner'
import { pause } from '../../client/waiting.js'
import { DOUBLE_CLICK_MS } from './double-click.js'
import { messageOf } from './faults.js'

export const showFailure = (error: unknown) => void toast.error(messageOf(error), { duration: 10_000 })

/** Does something that has no form to show a refusal in. */
export const attempt = (act: () => Promise<unknown>): Promise<unknown> => act().catch(showFailure)

/** A second press does nothing while the first is under way, or is only a moment old. */
export function ActionButton({
  act,
  className = 'button',
  ...rest
}: { act: () => Promise<unknown> } & ComponentProps<'button'>) {
  const [busy, setBusy] = useState(false)
  async function press() {
    if (busy) return
    setBusy(true)
    await Promise.all([attempt(act), pause(DOUBLE_CLICK_MS)])
    setBusy(false)
  }
  return <button type="button" className={className} aria-disabled={busy} onClick={press} {...rest} />
}
