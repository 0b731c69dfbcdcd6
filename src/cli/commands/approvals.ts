import { connect } from '../connect.js'
import { readPages } from '../pages.js'
import { note, type Output, printResult, table } from '../terminal.js'
import { showTime } from '../times.js'

export async function approvals(options: Output & { limit: number }): Promise<void> {
  const client = await connect()
  const { nodes, hasMore } = await readPages((place) => client.approvals(place), options.limit)
  printResult(
    options,
    nodes,
    () =>
      table(nodes, {
        APPROVAL: ({ id }) => id,
        REQUESTED: ({ requestedAt }) => showTime(requestedAt, 'UTC'),
        EXPIRES: ({ expiresAt }) => showTime(expiresAt, 'UTC'),
        TITLE: ({ title }) => title,
      }) || 'No approval waits for you.',
  )
  if (hasMore) note(`These are the oldest ${nodes.length}. Raise --limit for more.`)
}
