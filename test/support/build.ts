import { execa } from 'execa'
import { chromiumPath } from './browser.js'

/** Tests run the compiled code, so it must be fresh. */
export async function setup({ config }) {
  const showsDashboard = chromiumPath && !['quick', 'embedded'].includes(config.mode)
  await Promise.all([
    execa('npm', ['run', 'build:server']),
    showsDashboard && execa('npm', ['run', 'build:dashboard'], { env: { NODE_ENV: 'production' } }),
  ])
}
