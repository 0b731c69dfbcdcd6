import { execFileSync, spawnSync } from 'node:child_process'
import { makeFolder } from '../../bench/harness/processes.mjs'

const SIZE = '320m'

/** Runs this program again with mounts of its own, which needs no root and leaves nothing behind. Returns only in there. */
export function enterOwnMounts() {
  if (process.env.CHAOS_OWN_MOUNTS) return
  const { status, error } = spawnSync('unshare', ['--map-root-user', '--mount', ...process.argv], {
    stdio: 'inherit',
    env: { ...process.env, CHAOS_OWN_MOUNTS: '1' },
  })
  if (error) throw new Error('--embedded needs Linux, and the program unshare from util-linux.', { cause: error })
  process.exit(status ?? 1)
}

/** A real file system that can be filled. */
export function mountSmallDisk() {
  const folder = makeFolder('disk')
  execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${SIZE}`, 'tmpfs', folder])
  process.prependListener('exit', () => spawnSync('umount', ['--lazy', folder]))
  return folder
}
