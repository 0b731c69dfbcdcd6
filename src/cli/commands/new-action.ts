import { existsSync } from 'node:fs'
import { appendFile, mkdir, readFile, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { isReserved } from '../../catalog/actions.js'
import { readCode } from '../../catalog/code.js'
import { DEFAULT_FILES } from '../../catalog/config-module.js'
import { quoted } from '../../model/text.js'
import { actionSource, configEntry, configSource, type NewAction, testSource } from '../action-sources.js'
import { WrongUsage } from '../exit.js'
import { type Output, printResult } from '../terminal.js'

type Options = Output & { package?: string; module?: string; initializerGroup?: string }

const textOf = async (file: string) => (existsSync(file) ? readFile(file, 'utf8') : '')
const importPath = (from: string, file: string) => `./${relative(from, file).replace(/\.ts$/, '.js')}`

function placesOf(words: string[], { package: folder, module }: Options) {
  if (folder !== undefined && /^\/|(^|\/)\.\.(\/|$)/.test(folder))
    throw new WrongUsage(`--package ${quoted(folder)} would leave actions/. Give a folder's name, such as billing.`)
  if (module !== undefined && /\.[cm]?[jt]sx?$/.test(module) && !module.endsWith('.ts'))
    throw new WrongUsage(`--module ${quoted(module)} cannot hold a typed handler. Give a file that ends in .ts.`)
  const stem = words.join('-').toLowerCase()
  const name = `${(module ?? stem).replace(/\.ts$/, '')}.ts`
  const file = module?.includes('/') && folder === undefined ? name : join('actions', folder ?? '', name)
  return { file, testFile: join(dirname(file), `${stem}.test.ts`) }
}

export async function newAction(given: string, options: Options): Promise<void> {
  const code = readCode(given, [])
  const words = code.match(/[\p{L}\p{Nl}\p{Nd}]+/gu)
  if (!words || isReserved(code))
    throw new Error(`An action named ${quoted(code)} could not be scheduled. Choose a name such as report.build.`)
  const { file, testFile } = placesOf(words, options)
  const name = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join('')
  const action: NewAction = {
    code,
    name: /^\p{Nd}/u.test(name) ? `action${name}` : `${name.replace(/^./u, (first) => first.toLowerCase())}Action`,
    group: options.initializerGroup,
  }

  const shared = await textOf(file)
  const taken = [testFile, ...(options.module === undefined ? [file] : [])].find((each) => existsSync(each))
  if (taken) throw new Error(`${taken} already exists, and is left as it is. Choose another name.`)
  if (new RegExp(`(?<![\\p{L}\\d])${action.name}(?![\\p{L}\\d])`, 'u').test(shared))
    throw new Error(`${file} already has ${action.name}, and is left as it is. Choose another name.`)

  const usesVitest = /"vitest"\s*:/.test(await textOf('package.json'))
  const config = DEFAULT_FILES.find((each) => existsSync(each))
  await mkdir(dirname(file), { recursive: true })
  await appendFile(file, actionSource(action, shared))
  await writeFile(testFile, testSource(action, importPath(dirname(file), file), usesVitest), { flag: 'wx' })
  const files = [file, testFile]
  if (!config) {
    await writeFile('punctual.config.ts', configSource(action, importPath('.', file)), { flag: 'wx' })
    files.push('punctual.config.ts')
  }
  const test = `npx ${usesVitest ? 'vitest run' : 'jiti'} ${testFile}`
  printResult(options, { files, test }, () =>
    [
      `Wrote ${files.join(', ')}.`,
      `Test it: ${test}`,
      ...(config ? [`Declare it in ${config}:`, configEntry(action, importPath('.', file))] : []),
    ].join('\n'),
  )
}
