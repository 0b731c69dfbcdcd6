// Users' text where a receiver has only so much room.

export const oneLine = (text: string) => text.replace(/[\p{Control}\u2028\u2029]+/gu, ' ')

/** At most `length` UTF-16 units, with no character cut in two. */
export const cut = (text: string, length: number) =>
  text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Surrogate}$/u, '')}…`
