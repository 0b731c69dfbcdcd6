// Puts what the built server imports from development dependencies into dist/node_modules, where Node finds it first.
// Installed whole, those packages would double the size of an install with sources, maps and code that never runs.
import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'

const OUT = 'dist/node_modules'
const STAMP = 'dist/vendor.stamp'
const LICENCE = /^(licen[cs]e|notice|copying)/i

/** Packages that are data, or that find their files by path, and the files of each that are used. */
const COPIED = {
  '@electric-sql/pglite': /^dist\/([^/]+\.(js|wasm|data)|fs\/(base|nodefs)\.js|contrib\/pg_trgm\.js|pg_trgm\.tar\.gz)$/,
  'cldr-core': /^supplemental\/windowsZones\.json$/,
  'moment-timezone': /^data\/packed\/latest\.json$/,
}

const read = (path) => readFileSync(path, 'utf8')
const manifest = JSON.parse(read('package.json'))
const packageOf = (specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]
const isInstalled = (specifier) => isBuiltin(specifier) || Object.hasOwn(manifest.dependencies, packageOf(specifier))
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile())

function importedSpecifiers() {
  const sources = ['dist/src', 'dist/migrations'].flatMap((folder) =>
    filesIn(folder).flatMap((name) => (name.endsWith('.js') ? read(join(folder, name)) : [])),
  )
  const imports = /(?:^(?:import|export) (?:[^'\n]* from )?|\bimport\()'([^']+)'/gm
  const specifiers = sources.flatMap((source) => [...source.matchAll(imports)].map(([, specifier]) => specifier))
  return [...new Set(specifiers)].sort()
}

function copy(name, used) {
  const folder = join('node_modules', name)
  const files = filesIn(folder).filter((file) => used.test(file) || LICENCE.test(file) || file === 'package.json')
  for (const file of files) cpSync(join(folder, file), join(OUT, name, file))
}

/** Bundles them together, so that what they share is there once. Returns the paths of the modules that went in. */
async function bundle(specifiers) {
  const { build } = await import('rolldown')
  const entries = new Map()
  for (const specifier of specifiers) {
    // `export *` would pass on neither the default nor the names that Node finds in CommonJS.
    const names = Object.keys(await import(specifier)).map((name) => JSON.stringify(name))
    entries.set(join(process.cwd(), `${specifier}.entry.mjs`), `export { ${names} } from '${specifier}'`)
  }
  const { output } = await build({
    input: Object.fromEntries(specifiers.map((specifier, index) => [specifier, [...entries.keys()][index]])),
    plugins: [{ name: 'entries', resolveId: (id) => (entries.has(id) ? id : null), load: (id) => entries.get(id) }],
    external: (id) => /^[@\w]/.test(id) && isInstalled(id),
    platform: 'node',
    // As Node resolves, so that the files that go in are the ones that the tests run.
    resolve: { conditionNames: ['node'], mainFields: ['main'] },
    transform: { define: { __dirname: 'import.meta.dirname' } },
    output: {
      dir: OUT,
      entryFileNames: '[name]/index.mjs',
      chunkFileNames: 'shared/[name]-[hash].mjs',
      // Errors are told apart by their classes' names.
      keepNames: true,
      comments: { jsdoc: false },
    },
  })
  for (const [name, own] of specifiers.reduce(groupByPackage, new Map())) {
    const paths = own.map((specifier) => `.${specifier.slice(name.length)}`)
    const exports = Object.fromEntries(paths.map((path) => [path, `${path}/index.mjs`]))
    const { version, license } = JSON.parse(read(join('node_modules', name, 'package.json')))
    writeFileSync(join(OUT, name, 'package.json'), JSON.stringify({ name, version, license, exports }, null, 2))
  }
  return output.flatMap((chunk) => chunk.moduleIds ?? [])
}

const groupByPackage = (groups, specifier) =>
  groups.set(packageOf(specifier), [...(groups.get(packageOf(specifier)) ?? []), specifier])

function writeLicences(modules) {
  const folders = new Set(modules.flatMap((path) => /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []))
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(join(folder, 'package.json')))
    const texts = readdirSync(folder).flatMap((file) => (LICENCE.test(file) ? read(join(folder, file)) : []))
    return [`# ${name} ${version} (${license})`, ...texts].join('\n\n')
  })
  writeFileSync(join(OUT, 'LICENSES.txt'), [...new Set(notices)].join('\n\n'))
}

const bundled = importedSpecifiers().filter((specifier) => {
  const name = packageOf(specifier)
  return Object.hasOwn(manifest.devDependencies, name) && !Object.hasOwn(COPIED, name)
})
const stamp = createHash('sha256')
  .update([bundled, read('package-lock.json'), read(import.meta.filename)].join())
  .digest('hex')

if (!existsSync(STAMP) || read(STAMP) !== stamp) {
  for (const path of [STAMP, OUT]) rmSync(path, { recursive: true, force: true })
  mkdirSync(OUT)
  for (const [name, used] of Object.entries(COPIED)) copy(name, used)
  writeLicences(await bundle(bundled))
  writeFileSync(STAMP, stamp)
}
