import { spawnSync } from 'node:child_process'
import { userInfo } from 'node:os'
import { quoted } from '../../model/text.js'
import { LineError } from './lines.js'

export interface Account {
  name: string
  home: string
}

/** The account that a line of a system crontab names, unless that is the one that imports it. */
export function otherAccount(name: string): Account | undefined {
  if (name === userInfo().username) return undefined
  const home = spawnSync('getent', ['passwd', '--', name], { encoding: 'utf8' }).stdout?.split(':')[5]
  if (home) return { name, home }
  throw new LineError(
    `This machine has no user ${quoted(name)}. Import where cron runs, or leave out --system if the lines name no user.`,
  )
}

export const isOwnName = (word: string) => word === 'root' || word === userInfo().username
