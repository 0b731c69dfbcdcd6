import { Code } from './code.js'
import { useDialog, useWarning, type Warning } from './dialog-stack.js'
import { Modal } from './dialog.js'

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
