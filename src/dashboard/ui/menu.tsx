import { Ellipsis, type LucideIcon } from 'lucide-react'
import { DropdownMenu } from 'radix-ui'
import { useRef } from 'react'

export interface MenuItem {
  title: string
  Icon: LucideIcon
  act: () => unknown
  danger?: boolean
}

export function Menu({ label, items }: { label: string; items: (MenuItem | false)[] }) {
  const chosen = useRef<MenuItem>(null)
  const offered = items.filter((item) => item !== false)
  if (offered.length === 0) return null
  // It acts once the focus is back on the button, to which a dialog can then return it.
  function act() {
    const item = chosen.current
    chosen.current = null
    queueMicrotask(() => item?.act())
  }
  return (
    <DropdownMenu.Root modal={false}>
      <DropdownMenu.Trigger className="button icon plain" aria-label={label}>
        <Ellipsis />
      </DropdownMenu.Trigger>
      <DropdownMenu.Portal container={document.querySelector('main')}>
        <DropdownMenu.Content className="menu" align="end" sideOffset={4} onCloseAutoFocus={act}>
          {offered.map((item) => (
            <DropdownMenu.Item
              key={item.title}
              className={item.danger ? 'danger' : undefined}
              onSelect={() => (chosen.current = item)}
            >
              <item.Icon /> {item.title}
            </DropdownMenu.Item>
          ))}
        </DropdownMenu.Content>
      </DropdownMenu.Portal>
    </DropdownMenu.Root>
  )
}
