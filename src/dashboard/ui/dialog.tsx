import { X } from 'lucide-react'
import { Dialog } from 'radix-ui'
import { type ReactNode, Suspense, useRef, useState } from 'react'
import { createStore } from '../store.js'

// The open dialog belongs to the page, since the row that opened it may leave a live list at any moment.
const current = createStore<ReactNode>(null)
export const openDialog = current.set
export const closeDialog = () => current.set(null)
export const OpenDialog = () => <Suspense>{current.use()}</Suspense>

export interface ModalProps {
  title: string
  about?: ReactNode
  wide?: boolean
  onClose?: () => void
  children: ReactNode
}

export function Modal({ title, about, wide, onClose = closeDialog, children }: ModalProps) {
  const [opener] = useState(document.activeElement as HTMLElement | null)
  const content = useRef<HTMLDivElement>(null)
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          ref={content}
          className={wide ? 'dialog wide' : 'dialog'}
          {...(!about && { 'aria-describedby': undefined })}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => content.current?.querySelector('form') && event.preventDefault()}
          onCloseAutoFocus={() => document.querySelector('[role=dialog]') || opener?.focus()}
        >
          <div className="dialog-head">
            <Dialog.Title>{title}</Dialog.Title>
            {about && <Dialog.Description className="muted">{about}</Dialog.Description>}
          </div>
          {children}
          <Dialog.Close className="button icon plain dialog-close" aria-label="Close">
            <X />
          </Dialog.Close>
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
