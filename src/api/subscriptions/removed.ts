/** An event asks for a run or an activity that is no longer there for its subscriber. That event is left out. */
export class Removed extends Error {}

export function stillThere<Row>(row: Row | null): Row {
  if (row === null) throw new Removed()
  return row
}
