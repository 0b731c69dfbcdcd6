import { execa } from 'execa'
import { chromiumPath } from './browser.js'

/** Worker threads, the servers that tests kill and the browser run the compiled code, so it must be fresh. */
export async function setup() {
  await Promise.all([
    execa('npm', ['run', 'build:server']),
    chromiumPath && execa('npm', ['run', 'build:dashboard'], { env: { NODE_ENV: 'production' } }),
  ])
}
