import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'

const APPLIED = /\.(ya?ml|json)$/i
const PASSED_OVER = /^(\.|node_modules$)/

/** The files that were named, and the YAML and JSON files in and below the folders that were. Each comes once. */
export async function findFiles(paths: string[]): Promise<string[]> {
  const seen = new Set<string>()

  async function filesAt(path: string, isNamed: boolean): Promise<string[]> {
    // What cannot be looked at is taken for a file, whose reading says why.
    const found = path === '-' ? null : await stat(path).catch(() => null)
    if (!found?.isDirectory() && !isNamed && !APPLIED.test(path)) return []
    const real = found?.isFile() || found?.isDirectory() ? await realpath(path) : path
    if (seen.has(real)) return []
    seen.add(real)
    if (!found?.isDirectory()) return [path]
    const files: string[] = []
    const names = (await readdir(path)).filter((name) => !PASSED_OVER.test(name))
    for (const name of names.sort()) files.push(...(await filesAt(join(path, name), false)))
    return files
  }

  const files: string[] = []
  for (const path of paths) files.push(...(await filesAt(path, true)))
  if (files.length > 0) return files
  throw new Error(`There is no .yaml, .yml or .json file in ${paths.join(' or ')}, so nothing was applied.`)
}
