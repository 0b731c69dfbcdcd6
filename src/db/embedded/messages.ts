/** What passes between the server's thread and the database's. `link` tells one connection from the next. */
export type ToWorker = { kind: 'bytes'; link: number; bytes: Uint8Array } | { kind: 'close' }

export type FromWorker =
  { kind: 'ready' } | { kind: 'bytes'; link: number; bytes: Uint8Array } | { kind: 'failed'; reason: string }

export interface WorkerSettings {
  /** Null for a new database in memory. */
  folder: string | null
}

/** Joins chunks in memory of their own, which can be handed to another thread without a second copy. */
export function transferable(chunks: Uint8Array[]): Uint8Array<ArrayBuffer> {
  const bytes = Buffer.allocUnsafeSlow(chunks.reduce((length, chunk) => length + chunk.length, 0))
  let at = 0
  for (const chunk of chunks) {
    bytes.set(chunk, at)
    at += chunk.length
  }
  return bytes
}
