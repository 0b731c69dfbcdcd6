// Makes what the package ships from what the compiler has written. A step is skipped while its inputs stay the same.
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { filesIn } from './vendor/files.mjs'

const compiled = ['dist/src', 'dist/migrations'].flatMap((folder) =>
  filesIn(folder).flatMap((name) => (name.endsWith('.js') ? join(folder, name) : [])),
)

async function make(output, step, inputs) {
  const script = join(import.meta.dirname, 'vendor', `${step}.mjs`)
  const hash = createHash('sha256')
  for (const path of [script, ...inputs]) hash.update(readFileSync(path))
  const stamp = { path: `dist/${step}.stamp`, text: hash.digest('hex') }
  if (existsSync(output) && existsSync(stamp.path) && readFileSync(stamp.path, 'utf8') === stamp.text) return
  for (const path of [stamp.path, output]) rmSync(path, { recursive: true, force: true })
  await (await import(script)).write(output)
  writeFileSync(stamp.path, stamp.text)
}

await make('dist/node_modules', 'copies', ['package-lock.json'])
await Promise.all([
  make('dist/bundle', 'bundle', ['package.json', 'package-lock.json', ...compiled]),
  make('dist/empty-database.tgz', 'empty-database', ['node_modules/@electric-sql/pglite/package.json']),
])
