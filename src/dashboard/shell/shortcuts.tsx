import { useEffect } from 'react'
import { navigate } from 'wouter/use-browser-location'
import { openDialog } from '../ui/dialog-stack.js'
import { Finder } from './finder.js'

export const openFinder = () => void openDialog(<Finder key="finder" />)

function onKey(event: KeyboardEvent) {
  if (document.querySelector('[role=dialog], [role=menu]') || event.altKey) return
  const commanding = event.ctrlKey || event.metaKey
  if (!commanding && (event.target as Element).closest('input, textarea, select')) return
  if (event.key === (commanding ? 'k' : '/')) openFinder()
  else if (event.key === 'n' && !commanding) navigate('/activities/new')
  else return
  event.preventDefault()
}

export const useShortcuts = () =>
  useEffect(() => {
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
