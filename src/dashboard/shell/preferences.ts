import { localZone } from '../data/zones.js'
import { createStore } from '../store.js'

function preference<Value extends string>(name: string, values: [Value, ...Value[]], apply?: (value: Value) => void) {
  const key = `punctual.${name}`
  const store = createStore(values.find((value) => value === localStorage.getItem(key)) ?? values[0])
  apply?.(store.get())
  return {
    ...store,
    set(value: Value) {
      localStorage.setItem(key, value)
      apply?.(value)
      store.set(value)
    },
  }
}

export const theme = preference('theme', ['system', 'light', 'dark'], (value) => {
  document.documentElement.dataset.theme = value
})

export const clockFace = preference('times', ['local', 'UTC'])

/** The zone in which the pages show instants. */
export const shownZone = () => (clockFace.get() === 'UTC' ? 'UTC' : localZone())
