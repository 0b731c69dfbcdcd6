import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'
import { execa } from 'execa'

/** One folder for each release. */
export const RELEASES = join(import.meta.dirname, '../fixtures/releases')

export const filesOf = (version: string) => ({
  folder: join(RELEASES, version, 'data-folder.tar.br'),
  backup: join(RELEASES, version, 'backup.dump'),
  /** A query, what that release answered, and the ids and secrets with which to carry on. */
  facts: join(RELEASES, version, 'facts.json'),
})

export async function pack(dataDir: string, file: string) {
  const { stdout } = await execa('tar', ['-C', dataDir, '-cf', '-', 'database'], {
    encoding: 'buffer',
    stripFinalNewline: false,
  })
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 24 }
  await writeFile(file, brotliCompressSync(stdout, { params }))
}

export async function unpack(file: string, dataDir: string) {
  await execa('tar', ['-C', dataDir, '-xof', '-'], { input: brotliDecompressSync(await readFile(file)) })
}
