import { type ComponentType, lazy } from 'react'
import { isPassing } from '../../client/errors.js'
import { pause } from '../../client/waiting.js'
import { PresentDocument } from '../generated/operations.js'
import { client } from './client.js'

const RELOADED = 'punctual.reloaded'
/** A part that is missing again this soon, while the server answers, is missing for good. */
const FUTILE_WITHIN = 10_000

const isAway = () => client.request(PresentDocument).then(() => false, isPassing)

/** A browser never asks again for a module that it has failed to fetch, and an upgraded server no longer has it. */
async function reloadOnceServed(error: unknown): Promise<never> {
  let waited = false
  for (; await isAway(); waited = true) await pause(1000)
  if (waited || Date.now() - Number(sessionStorage.getItem(RELOADED)) > FUTILE_WITHIN) {
    sessionStorage.setItem(RELOADED, String(Date.now()))
    location.reload()
    // The page is still here after this only if somebody chose to stay with a filled form.
    await pause(FUTILE_WITHIN)
  }
  throw error
}

/** A part of the dashboard that is fetched when it is first shown, and waits out an outage. */
export const lazily = <Props>(load: () => Promise<{ default: ComponentType<Props> }>) =>
  lazy(() => load().catch(reloadOnceServed))
