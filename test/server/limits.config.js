export default {
  actions: {
    echo: (input) => input,
    text: (length) => 'x'.repeat(length),
    list: (length) => Array.from({ length }, (_, index) => index),
    chatter(lines, { log }) {
      for (let line = 1; line <= lines; line++) log(`${line} `.padEnd(1024, 'x'))
    },
  },
}
