import { existsSync } from 'node:fs'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { canonicalZone } from '../../time/zone.js'
import { toYaml } from '../apply/to-yaml.js'
import { carryOver } from '../crontab/carry-over.js'
import { configModuleOf } from '../crontab/config-module.js'
import { WrongUsage } from '../exit.js'
import { counted, escaped, note, type Output, printResult } from '../terminal.js'
import { readUserFile, remarkOn, Slips } from '../user-file.js'

export async function importCrontab(path: string, options: Output & { out: string; system?: boolean; tz?: string }) {
  const { out, system = false } = options
  // Node has no name for a zone that is newer than it is.
  const zoneName = options.tz ?? (Intl.DateTimeFormat().resolvedOptions().timeZone as string | undefined)
  if (zoneName === undefined) throw new WrongUsage("This machine's time zone has no name that Node knows. Give --tz.")
  const timeZone = canonicalZone(zoneName)
  const [yamlFile, configFile] = [join(out, 'punctual.yaml'), join(out, 'punctual.config.js')]
  const taken = [yamlFile, configFile].find((file) => existsSync(file))
  if (taken) throw new Error(`${taken} already exists, and is left as it is. Give --out another folder.`)
  try {
    const { commands, activities, endpoints, remarks } = carryOver(await readUserFile(path), { system, timeZone })
    for (const remark of remarks) note(remarkOn(path, remark))
    if (commands.length === 0) throw new Error('The crontab has no line to carry over, so nothing was written.')
    await mkdir(out, { recursive: true })
    await writeFile(yamlFile, `${escaped(toYaml({ ...(endpoints.length > 0 && { endpoints }), activities }))}\n`, {
      flag: 'wx',
    })
    // A crontab is private, and may hold passwords.
    await writeFile(configFile, configModuleOf(commands), { flag: 'wx', mode: 0o600 })
    printResult(options, { files: [yamlFile, configFile], activities: activities.map(({ key }) => key), remarks }, () =>
      [
        `Wrote ${counted(activities.length, 'activity', 'activities')} to ${yamlFile}, and the commands to ${configFile}.`,
        'In that folder, start "punctual serve" and run "punctual apply punctual.yaml". Then take the lines out of cron.',
      ].join('\n'),
    )
  } catch (error) {
    throw error instanceof Slips ? error.in(path, 'Nothing was written.') : error
  }
}
