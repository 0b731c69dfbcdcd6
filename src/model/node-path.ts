import { invalid } from './refusal.js'
import { quoted } from './text.js'

export const DEFAULT_NODE_PATH = '/projects/default'

const CODE = '[A-Za-z0-9][\\w.-]{0,63}'
const PATH = new RegExp(`^/projects/(${CODE})(?:/environments/(${CODE}))?(?:/assets/(${CODE}))?$`)

/** The path without surrounding space or a closing slash. */
export function readNodePath(text: string, field: string[]): string {
  const path = text.trim().replace(/\/$/, '')
  if (PATH.test(path)) return path
  throw invalid(
    field,
    `${quoted(text)} is not a node path. Write /projects/CODE, then /environments/CODE and /assets/CODE if you need them. A code has up to 64 letters, digits, dots, dashes and underscores.`,
  )
}

export function codesOf(path: string): { project: string; environment?: string; asset?: string } {
  const [, project = '', environment, asset] = PATH.exec(path) ?? []
  return { project, environment, asset }
}

export const projectPathOf = (code: string) => `/projects/${code}`

/** The path's ancestors from the project down, then the path itself. */
export function lineageOf(path: string): string[] {
  const parts = path.split('/')
  const lineage = []
  for (let end = 3; end <= parts.length; end += 2) lineage.push(parts.slice(0, end).join('/'))
  return lineage
}

export const isUnder = (path: string, ancestor: string) => path === ancestor || path.startsWith(`${ancestor}/`)
