import { accepted } from './errors.js'
import { FinishRunsDocument, type FinishRunInput } from './generated/operations.js'
import type { Request } from './http.js'
import { deadline } from './waiting.js'

const MOST = { results: 1000, characters: 1024 * 1024 }

interface Batch {
  results: FinishRunInput[]
  characters: number
  /** The leases that were refused, or null if the call failed. */
  refused: Promise<Set<string> | null>
}

/** Sends in one call the results of the attempts that end together. */
export class ResultBatches {
  private open?: Batch

  constructor(private readonly request: Request) {}

  /** Resolves to whether the result is known to be stored. It is sent once, and waits `patience` milliseconds. */
  async send(result: FinishRunInput, characters: number, patience: number): Promise<boolean> {
    const { open } = this
    const fits = open && open.results.length < MOST.results && open.characters + characters <= MOST.characters
    const batch = fits ? open : this.begin(patience)
    batch.results.push(result)
    batch.characters += characters
    return (await batch.refused)?.has(result.lease) === false
  }

  private begin(patience: number): Batch {
    const results: FinishRunInput[] = []
    const call = async () => {
      await new Promise((resolve) => setTimeout(resolve))
      if (this.open?.results === results) this.open = undefined
      const { finishRuns } = await deadline(patience, new AbortController().signal, (signal) =>
        this.request(FinishRunsDocument, { results }, { signal }),
      )
      return new Set(accepted(finishRuns).refused)
    }
    return (this.open = { results, characters: 0, refused: call().catch(() => null) })
  }
}
