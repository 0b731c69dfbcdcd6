import { createRequire } from 'node:module'
import { join } from 'node:path'

const DIST = join(createRequire(import.meta.url).resolve('punctual/package.json'), '../dist')

/** The path of what the build has made, whether the caller runs bundled, compiled or from its source. */
export const builtFile = (name: string) => join(DIST, name)
