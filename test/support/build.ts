import { execa } from 'execa'
import { chromiumPath } from './browser.js'

/** Worker threads, the servers that tests kill and the browser run the compiled code, so it must be fresh. */
export async function setup({ config }) {
  const showsDashboard = chromiumPath && !['quick', 'database'].includes(config.mode)
  await Promise.all([
    execa('npm', ['run', 'build:server']),
    showsDashboard && execa('npm', ['run', 'build:dashboard'], { env: { NODE_ENV: 'production' } }),
  ])
}
