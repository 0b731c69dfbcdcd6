/** Aborts on SIGTERM or SIGINT. They are heard more than once: npm passes on a signal that the terminal has already sent. */
export function stopSignal(): AbortSignal {
  const stop = new AbortController()
  for (const name of ['SIGTERM', 'SIGINT']) process.on(name, () => stop.abort())
  return stop.signal
}
