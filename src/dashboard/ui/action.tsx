import { type ComponentProps, useTransition } from 'react'
import { toast } from 'sonner'

/** Does something that has no form to show a refusal in. */
export async function attempt(act: () => Promise<unknown>): Promise<void> {
  try {
    await act()
  } catch (error) {
    toast.error((error as Error).message, { duration: 10_000 })
  }
}

/** A second click does nothing while the first is under way. */
export function ActionButton({
  act,
  className = 'button',
  ...rest
}: { act: () => Promise<unknown> } & ComponentProps<'button'>) {
  const [busy, start] = useTransition()
  return (
    <button
      type="button"
      className={className}
      aria-disabled={busy}
      onClick={() => busy || start(() => attempt(act))}
      {...rest}
    />
  )
}
