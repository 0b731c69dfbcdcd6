import { useSearchParams } from 'wouter'

/** Filters and paging live in the address, so that every view can be linked to. */
export function useAddress() {
  const [params, setParams] = useSearchParams()
  return {
    get: (name: string) => params.get(name) || undefined,
    /** The parameter, if it is one of these keys. */
    choice: <Key extends string>(name: string, choices: Record<Key, unknown>) =>
      (Object.keys(choices) as Key[]).find((key) => key === params.get(name)),
    /** A change of anything else leads back to the first page. */
    set(changes: Record<string, string | null | undefined>, options?: { replace?: boolean }) {
      const next = new URLSearchParams(location.search)
      for (const [name, value] of Object.entries({ after: null, ...changes })) {
        if (value) next.set(name, value)
        else next.delete(name)
      }
      setParams(next, options)
    },
  }
}
