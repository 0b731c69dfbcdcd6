import moment from 'moment-timezone'

/** The release of IANA's database that the zones' rules come from, such as "2026f". */
export const ZONE_DATA_VERSION = moment.tz.dataVersion
