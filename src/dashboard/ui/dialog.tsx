import { X } from 'lucide-react'
import { AlertDialog, Dialog } from 'radix-ui'
import { type ReactNode, useState } from 'react'
import { useDialog, type Warning } from './dialog-stack.js'

export interface ModalProps {
  title: string
  about?: ReactNode
  wide?: boolean
  children: ReactNode
}

function Question({ title, about, stay, leave }: Warning) {
  const dialog = useDialog()
  const [focused] = useState(document.activeElement as HTMLElement | null)
  return (
    <AlertDialog.Root open onOpenChange={() => dialog.asking.set(null)}>
      <AlertDialog.Portal>
        <AlertDialog.Overlay className="overlay" />
        <AlertDialog.Content className="dialog warning" onCloseAutoFocus={() => focused?.focus()}>
          <div className="dialog-head">
            <AlertDialog.Title>{title}</AlertDialog.Title>
            <AlertDialog.Description className="muted">{about}</AlertDialog.Description>
          </div>
          <div className="dialog-foot">
            <AlertDialog.Cancel className="button">{stay}</AlertDialog.Cancel>
            <button className="button danger" onClick={dialog.close}>
              {leave}
            </button>
          </div>
        </AlertDialog.Content>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  )
}

export function Modal({ title, about, wide, children }: ModalProps) {
  const dialog = useDialog()
  const asking = dialog.asking.use()
  // Not from under a dialog that has opened since.
  const returnFocus = () => {
    const opener = dialog.opener as HTMLElement | null
    if (!document.querySelector('[role=dialog]') || opener?.closest('[role=dialog]')) opener?.focus()
  }
  return (
    <Dialog.Root open onOpenChange={dialog.dismiss}>
      <Dialog.Portal>
        <Dialog.Overlay className="overlay" />
        <Dialog.Content
          className={wide ? 'dialog wide' : 'dialog'}
          {...(!about && { 'aria-describedby': undefined })}
          // A stray click is not worth a question.
          onInteractOutside={(event) => dialog.warning && event.preventDefault()}
          onCloseAutoFocus={returnFocus}
        >
          <div className="dialog-head">
            <Dialog.Title>{title}</Dialog.Title>
            {about && <Dialog.Description className="muted">{about}</Dialog.Description>}
          </div>
          {children}
          <Dialog.Close className="button icon plain dialog-close" aria-label="Close">
            <X />
          </Dialog.Close>
          {asking && <Question {...asking} />}
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
