import { type Bind, select } from '../db/select.js'
import type { App } from './app.js'
import { Page, type PageRequest } from './paging.js'

/**
 * Reads rows together with the log's position. One statement has one snapshot, so the events after that position are
 * exactly those that the rows do not show yet.
 */
export async function selectWithPosition<Row extends { id: string }>(
  app: App,
  build: (bind: Bind) => string,
): Promise<{ rows: Row[]; position: number }> {
  const rows = await select<Row & { logPosition: number; configVersion: number }>(
    app.db,
    (bind) =>
      `select head.position as "logPosition", head.config_version as "configVersion", page.*
        from log_head head left join (${build(bind)}) page on true where head.id = 1`,
  )
  // A cursor names the log's epoch, which is part of the config.
  if (rows[0]!.configVersion > app.configCache.version) await app.configCache.refresh(app.db)
  return { rows: rows[0]!.id === null ? [] : rows, position: rows[0]!.logPosition }
}

/** A page that a subscription can go on from. Its count is taken only when somebody asks for it. */
export class LivePage<Row, Key = unknown> extends Page<Row, Key> {
  constructor(
    request: PageRequest<Key>,
    rows: Row[],
    keyOf: (row: Row) => Key,
    private readonly source: { app: App; position: number; count: () => Promise<number> },
  ) {
    super(request, rows, keyOf)
  }

  get eventCursor(): string {
    return this.source.app.cursors.ofPosition(this.source.position)
  }

  count(): Promise<number> {
    return this.source.count()
  }
}
