import { LIMITS } from '../model/limits.js'
import { counted, progress } from './terminal.js'

interface Page<Node> {
  nodes: Node[]
  pageInfo: { hasNextPage: boolean; endCursor?: string | null }
}

/** Reads page after page. `hasMore` says that `limit` cut the list short. */
export async function readPages<Node>(
  pageAt: (place: { first: number; after?: string | null }) => Promise<Page<Node>>,
  limit = Infinity,
): Promise<{ nodes: Node[]; hasMore: boolean }> {
  const nodes: Node[] = []
  for (let after; ;) {
    const page: Page<Node> = await pageAt({ first: Math.min(limit - nodes.length, LIMITS.pageSize), after })
    nodes.push(...page.nodes)
    if (!page.pageInfo.hasNextPage || nodes.length >= limit) return { nodes, hasMore: page.pageInfo.hasNextPage }
    after = page.pageInfo.endCursor
    progress(`Read ${counted(nodes.length, 'row')}`)
  }
}
