import { Search } from 'lucide-react'
import { useEffect, useState } from 'react'
import { useLive } from '../data/live.js'
import { NodesDocument } from '../generated/operations.js'
import { useAddress } from './address.js'
import { TYPING_PAUSE } from './settled.js'
import { shortPath } from './words.js'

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

export function SearchBox({ label, name = 'search' }: { label: string; name?: string }) {
  const address = useAddress()
  // Only what is typed goes into the address, so a link or the back button that changes the address is never undone.
  const [typed, setTyped] = useState<string | null>(null)
  useEffect(() => {
    if (typed === null) return
    const timer = setTimeout(() => (address.set({ [name]: typed }, { replace: true }), setTyped(null)), TYPING_PAUSE)
    return () => clearTimeout(timer)
  }, [typed])
  return (
    <div className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        value={typed ?? address.get(name) ?? ''}
        onChange={({ target }) => setTyped(target.value)}
      />
    </div>
  )
}
