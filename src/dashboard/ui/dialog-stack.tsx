// Open dialogs belong to the frame, since the row or the page that opened one may go at any moment. Each closes only
// itself, so a slow save never takes a later dialog with it.
import { createContext, type ReactElement, Suspense, use, useEffect, useLayoutEffect } from 'react'
import { readToken } from '../../playground/token.js'
import { createStore } from '../store.js'
import { CrashBoundary } from './crash-boundary.js'

const stack = createStore<OpenDialog[]>([])
let opened = 0

/** What is asked before a dialog goes with something that cannot be had again. */
export interface Warning {
  title: string
  about: string
  stay: string
  leave: string
}

class OpenDialog {
  readonly id = opened++
  warning: Warning | null = null
  readonly asking = createStore<Warning | null>(null)

  constructor(
    readonly element: ReactElement,
    /** Where the focus goes back to. */
    readonly opener: Element | null,
    private readonly onClose?: () => void,
  ) {
    stack.set([...stack.get(), this])
  }

  get isOpen(): boolean {
    return stack.get().includes(this)
  }

  readonly close = (): void => {
    if (!this.isOpen) return
    stack.set(stack.get().filter((each) => each !== this))
    this.onClose?.()
  }

  /** Closes it, or asks first where something would be lost. */
  readonly dismiss = (): void => (this.warning ? this.asking.set(this.warning) : this.close())

  /** Opens the dialog that follows this one, on top of any that was opened meanwhile. */
  followWith(element: ReactElement): void {
    new OpenDialog(element, this.isOpen ? this.opener : document.activeElement)
  }
}

/** One with a `key` opens once, however often its button is pressed while its code is being fetched. */
export function openDialog(element: ReactElement, onClose?: () => void): OpenDialog {
  const same = element.key === null ? undefined : stack.get().find((each) => each.element.key === element.key)
  return same ?? new OpenDialog(element, document.activeElement, onClose)
}

export const dismissDialogs = () => stack.get().forEach((dialog) => dialog.dismiss())

// Signing out in another tab waits for no answer.
addEventListener('beforeunload', (event) => {
  if (stack.get().some(({ warning }) => warning) && readToken() !== null) event.preventDefault()
})

const DialogContext = createContext<OpenDialog | null>(null)

/** The dialog that the component is in. */
export const useDialog = () => use(DialogContext)!

export function useWarning(warning: Warning | null): void {
  const dialog = useDialog()
  useLayoutEffect(() => void (dialog.warning = warning), [warning])
}

export const OpenDialogs = () =>
  stack.use().map((dialog) => (
    <DialogContext key={dialog.id} value={dialog}>
      <CrashBoundary>
        <Suspense>{dialog.element}</Suspense>
      </CrashBoundary>
    </DialogContext>
  ))

/** A dialog with an address of its own. Leaving that address dismisses it, and `onClose` leaves it. */
export function DialogAtAddress({ children, onClose }: { children: ReactElement; onClose: () => void }) {
  useEffect(() => {
    const { pathname } = location
    // The frame dismisses it on the way to another page, before this effect has ended.
    return openDialog(children, () => location.pathname === pathname && onClose()).dismiss
  }, [])
  return null
}
