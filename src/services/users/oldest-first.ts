/** The matching rows in the order of their creation, which is the order of their ids. */
export const oldestFirst = <Row extends { id: string }>(rows: Map<string, Row>, matches: (row: Row) => boolean) =>
  [...rows.values()].filter(matches).sort((a, b) => (a.id < b.id ? -1 : 1))
