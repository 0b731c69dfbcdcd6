import { Copy } from 'lucide-react'
import { toast } from 'sonner'
import { ActionButton } from './action.js'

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
