// Usage: node setup.js [REMOTE_URL]. The default is the repository in the working folder.
import { accepted, createClient } from 'punctual/client'

const client = createClient({ url: process.env.PUNCTUAL_URL, token: process.env.PUNCTUAL_TOKEN })
const url = process.argv[2] ?? process.cwd()
const nodePath = '/projects/site/environments/production'

const SAVE_NODE = `mutation ($input: SaveProjectNodeInput!) {
  saveProjectNode(input: $input) { userErrors { code field message } }
}`
const saveNode = async (input) => accepted((await client.request(SAVE_NODE, { input })).saveProjectNode)

await saveNode({ path: '/projects/site', gitRemotes: [{ name: 'origin', url }] })
await saveNode({ path: nodePath, maxRunning: 1 })
await client.applyActivities({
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
