import { instant } from '../model/text.js'

/** A formatter that remembers its last answer: the runs of a burst share their instants. */
export function burstInstant(): (at: number) => string {
  let last = NaN
  let text = ''
  return (at) => (at === last ? text : (text = instant((last = at))))
}
