import { type OpenRun, RUNS_PER_READ, type UnitOfWork } from '../../engine/index.js'

/** Well within an answer's limit: a claim whose answer was refused would hold its runs until their leases lapsed. */
const CLAIM_BYTES = 4 * 1024 * 1024

/** The first of these runs that fit one claim, with their definitions. It reads their inputs. */
export async function fittingOneClaim({ documents }: UnitOfWork, runs: OpenRun[]): Promise<OpenRun[]> {
  let bytes = 0
  for (const [index, run] of runs.entries()) {
    if (!documents.has(run)) await documents.read(runs.slice(index, index + RUNS_PER_READ))
    bytes += documents.sizeOf(run)
    if (bytes > CLAIM_BYTES && index > 0) return runs.slice(0, index)
  }
  return runs
}
