/** The actions that the fixtures' activities name. */
export const config = {
  actions: {
    talk: {
      groups: ['*'],
      handler(input, { log, progress }) {
        log('A line')
        progress(1)
        return input
      },
    },
    failOnce(_, { attempt }) {
      if (attempt === 1) throw new Error('Not yet.')
    },
  },
}
