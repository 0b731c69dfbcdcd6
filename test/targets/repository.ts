import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'

const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false']

/** A real git repository under `parent`, with one commit on `main`. */
export function newRepository(parent: string, files = { 'README.md': 'first' } as Record<string, string>) {
  const folder = mkdtempSync(join(parent, 'repository-'))
  const git = (...args: string[]) =>
    execFileSync('git', [...IDENTITY, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim()
  function commit(changed: Record<string, string>) {
    for (const [path, text] of Object.entries(changed)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true })
      writeFileSync(join(folder, path), text)
    }
    git('add', '--all')
    git('commit', '--message', Object.keys(changed).join(' '))
    return git('rev-parse', 'HEAD')
  }
  git('init', '--initial-branch=main')
  return { folder, url: pathToFileURL(folder).href, git, commit, first: commit(files) }
}
