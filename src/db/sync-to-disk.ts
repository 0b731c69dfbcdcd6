import { open, stat } from 'node:fs/promises'

/** Makes a file's content, or a folder's list of names, survive a power cut. */
export async function syncToDisk(path: string): Promise<void> {
  // Windows syncs only what is open for writing, which a folder cannot be.
  const windows = process.platform === 'win32'
  if (windows && (await stat(path)).isDirectory()) return
  const handle = await open(path, windows ? 'r+' : 'r')
  try {
    await handle.sync()
  } finally {
    await handle.close()
  }
}
