import { useEffect, useState } from 'react'

/** The value once typing has stopped for a moment. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), 150)
    return () => clearTimeout(timer)
  }, [JSON.stringify(value)])
  return settled
}
