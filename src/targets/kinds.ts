import { actionCall } from './action/kind.js'
import { approval } from './approval/kind.js'
import { change } from './change/kind.js'
import type { Kind } from './kind.js'
import { notify } from './notify/kind.js'
import { outbound } from './outbound/kind.js'
import { sleep } from './sleep/kind.js'
import { waitForEvent } from './wait-for-event/kind.js'
import { workflow } from './workflow/kind.js'

/** Every kind of target. The API's inputs say which an activity may have, and which a step. */
export const KINDS: Kind[] = [actionCall, outbound, notify, change, workflow, sleep, waitForEvent, approval]
