import { useEffect, useState } from 'react'

export const TYPING_PAUSE = 150

/** The value once typing has stopped for a moment. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_PAUSE)
    return () => clearTimeout(timer)
  }, [JSON.stringify(value)])
  return settled
}
