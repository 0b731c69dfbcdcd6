import { IS_TIMED } from '../../model/lineage.js'

/** A condition on a run: admission let it carry out its occurrences, which neither a backfill nor another record's retry repeats. */
export const COVERS = `parent_id is null and ${IS_TIMED} and status not in ('SKIPPED', 'REJECTED')`
