// Loaded before a server or a worker, whose wall clock it then sets. The machine's own is shared, so it is left alone.
const TrueDate = Date
let offset = Number(process.env.CLOCK_OFFSET)
const now = () => TrueDate.now() + offset

globalThis.Date = new Proxy(TrueDate, {
  construct: (target, given, type) => Reflect.construct(target, given.length > 0 ? given : [now()], type),
  get: (target, key) => (key === 'now' ? now : target[key]),
})

process.on('message', (next) => (offset = next)).on('disconnect', () => process.exit(1))
process.channel?.unref()
