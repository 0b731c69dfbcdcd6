/** The first of each id, in their order. */
export const distinct = <Item extends { id: string }>(items: Item[], idOf = (item: Item) => item.id) =>
  items.filter((item, index) => items.findIndex((other) => idOf(other) === idOf(item)) === index)
