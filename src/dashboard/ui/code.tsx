import { Copy } from 'lucide-react'
import { toast } from 'sonner'
import { ActionButton } from './action.js'
import { useDialog, useWarning, type Warning } from './dialog-stack.js'
import { Modal } from './dialog.js'

export function CopyButton({ text, what }: { text: string; what: string }) {
  // Browsers offer the clipboard only to HTTPS and to the same machine.
  if (!isSecureContext) return null
  const copy = () => navigator.clipboard.writeText(text).then(() => toast.success(`Copied ${what}`))
  return (
    <ActionButton className="button icon plain" aria-label={`Copy ${what}`} title={`Copy ${what}`} act={copy}>
      <Copy />
    </ActionButton>
  )
}

export function Code({ text, what }: { text: string; what: string }) {
  return (
    <div className="code">
      <pre tabIndex={0} role="group" aria-label={what}>
        {text}
      </pre>
      <CopyButton text={text} what={what} />
    </div>
  )
}

export const Json = ({ value, what }: { value: unknown; what: string }) => (
  <Code text={JSON.stringify(value, null, 2)} what={what} />
)

const SECRET_GOES: Warning = {
  title: 'Have you copied the secret?',
  about: 'It cannot be shown again.',
  stay: 'Keep it open',
  leave: 'Close it',
}

export function SecretDialog({ title, secret }: { title: string; secret: string }) {
  useWarning(SECRET_GOES)
  return (
    <Modal title={title} about="Copy it now. It cannot be shown again.">
      <div className="dialog-body">
        <Code text={secret} what="the secret" />
      </div>
      <div className="dialog-foot">
        <button className="button primary" onClick={useDialog().close}>
          I have copied it
        </button>
      </div>
    </Modal>
  )
}
