// Usage: node setup.js [REMOTE_URL]. The default is the repository in the working folder.
import { mutate } from '../mutate.js'

const url = process.argv[2] ?? process.cwd()
const nodePath = '/projects/site/environments/production'

await mutate('saveProjectNode', 'SaveProjectNodeInput', {
  path: '/projects/site',
  gitRemotes: [{ name: 'origin', url }],
})
await mutate('saveProjectNode', 'SaveProjectNodeInput', { path: nodePath, maxRunning: 1 })
await mutate('applyScheduledActivities', 'ApplyScheduledActivitiesInput', {
  activities: [
    {
      key: 'deploy-on-commit',
      nodePath,
      schedule: { every: '1m' },
      target: {
        change: {
          action: 'deploy',
          gitRemote: 'origin',
          gitRev: 'HEAD',
          newCommitsOnly: true,
          commitFilter: ['!**/*.md'],
        },
      },
    },
  ],
})
console.log(`Each minute, deploy-on-commit looks for new commits in ${url}.`)
