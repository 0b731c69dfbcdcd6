import { Search } from 'lucide-react'
import { useEffect, useState } from 'react'
import { useLive } from '../data/live.js'
import { NodesDocument } from '../generated/operations.js'
import { useAddress } from './address.js'
import { useSettled } from './settled.js'

interface FilterProps {
  name: string
  label: string
  /** What having no value is called. */
  any: string
  choices: Record<string, string>
}

export function Filter({ name, label, any, choices }: FilterProps) {
  const address = useAddress()
  return (
    <select
      aria-label={label}
      value={address.choice(name, choices) ?? ''}
      onChange={({ target }) => address.set({ [name]: target.value })}
    >
      <option value="">{any}</option>
      {Object.entries(choices).map(([value, title]) => (
        <option key={value} value={value}>
          {title}
        </option>
      ))}
    </select>
  )
}

export function NodeFilter() {
  const chosen = useAddress().get('node')
  const paths = useLive(NodesDocument, {}, { poll: 60_000 }).data?.projectNodes.map(({ path }) => path) ?? []
  if (chosen) paths.push(chosen)
  if (paths.length < 2) return null
  return (
    <Filter
      name="node"
      label="Node"
      any="Any node"
      choices={Object.fromEntries(paths.map((path) => [path, shortPath(path)]))}
    />
  )
}

/** /projects/web/environments/dev as "web / dev". */
export const shortPath = (path: string) =>
  path
    .split('/')
    .filter((_, index) => index > 0 && index % 2 === 0)
    .join(' / ')

export function SearchBox({ label, name = 'search' }: { label: string; name?: string }) {
  const address = useAddress()
  const inAddress = address.get(name) ?? ''
  const [text, setText] = useState(inAddress)
  const settled = useSettled(text)
  useEffect(() => {
    if (settled !== inAddress) address.set({ [name]: settled }, { replace: true })
  }, [settled])
  useEffect(() => {
    if (settled !== inAddress) setText(inAddress)
  }, [inAddress])
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={text}
        onChange={({ target }) => setText(target.value)}
      />
    </div>
  )
}
