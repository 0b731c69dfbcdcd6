import { createRequire } from 'node:module'
import type { ZoneData } from './zone-database.js'

/** The data alone: to load Moment with it would take five times as long, at each start of the command line. */
export const ZONE_DATA = createRequire(import.meta.url)('moment-timezone/data/packed/latest.json') as ZoneData

/** The release of IANA's database that the zones' rules come from, such as "2026f". */
export const ZONE_DATA_VERSION = ZONE_DATA.version
