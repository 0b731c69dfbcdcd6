import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, it } from 'vitest'
import { OPERATION_LIMITS } from '../../src/api/pipeline/limits.js'
import { LIMITS } from '../../src/model/limits.js'
import { SETTING_NAMES } from '../../src/server/settings.js'
import { PAGES, textOf } from './pages.js'

const proseOf = (page) => textOf(page).replace(/```.*?```/gs, '')
const linksOf = (page) => [...proseOf(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => link)

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

it.each(PAGES)('%s links only to files and headings that exist', (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#')
    const target = path ? join(dirname(page), path) : page
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken).toEqual([])
})

it('lists every page in the README', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.filter((page) => page.startsWith('docs/'))))
})

it('names only npm scripts that exist', () => {
  const { scripts } = JSON.parse(textOf('package.json'))
  const named = PAGES.flatMap((page) => [...textOf(page).matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name))
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named))
})

it('has every variable in docs/settings.md', () => {
  expect(SETTING_NAMES.filter((name) => !textOf('docs/settings.md').includes(`\`${name}\``))).toEqual([])
})

it('has every limit in docs/limits.md', () => {
  const manual = textOf('docs/limits.md')
  const written = (name: string, value: number) => {
    if (!name.endsWith('Bytes')) return value.toLocaleString('en')
    return value >= 2 ** 20 ? `${value / 2 ** 20} MiB` : `${value / 1024} KiB`
  }
  const limits = Object.entries({ ...LIMITS, ...OPERATION_LIMITS })
  expect(limits.filter(([name, value]) => !manual.includes(`| ${written(name, value)} `))).toEqual([])
})
