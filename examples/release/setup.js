// Usage: node setup.js [REMOTE_URL]. The default is the repository in the working folder.
import { accepted, createClient } from 'punctual/client'

const client = createClient({ url: process.env.PUNCTUAL_URL, token: process.env.PUNCTUAL_TOKEN })
const url = process.argv[2] ?? process.cwd()
const nodePath = '/projects/shop'

const SAVE = `mutation ($node: SaveProjectNodeInput!, $workflow: PublishWorkflowInput!) {
  saveProjectNode(input: $node) { userErrors { code field message } }
  publishWorkflow(input: $workflow) { userErrors { code field message } }
}`
const deploy = (build) => ({ actionCall: { action: 'release.deploy', input: { build } } })
const steps = [
  { id: 'approve', target: { approval: { title: 'Release {{ input.commit }}?', groups: ['ops'], timeout: '24h' } } },
  { id: 'deploy', target: deploy('{{ input }}') },
  { id: 'check', continueOnFailure: true, target: { actionCall: { action: 'release.check' } } },
  { id: 'rollback', if: 'steps.check.status != "SUCCEEDED"', target: deploy('{{ steps.deploy.output.previous }}') },
  {
    id: 'warn',
    if: 'steps.rollback.status == "SUCCEEDED"',
    target: { notify: { title: '{{ input.commit }} failed its check, and was rolled back' } },
  },
]
const saved = await client.request(SAVE, {
  node: { path: nodePath, gitRemotes: [{ name: 'origin', url }] },
  workflow: { code: 'release', steps },
})
Object.values(saved).forEach(accepted)

await client.applyActivities({
  activities: [
    {
      key: 'build',
      nodePath,
      schedule: { every: '1m' },
      target: { change: { action: 'release.build', gitRemote: 'origin', gitRev: 'HEAD', newCommitsOnly: true } },
    },
    {
      // Its input is what the build returned. While one release waits for its answer, only the newest build queues.
      key: 'release',
      nodePath,
      schedule: { after: { key: 'build' } },
      overlapPolicy: 'QUEUE_LATEST',
      target: { workflow: { code: 'release' } },
    },
  ],
})
console.log(`Each new commit in ${url} is built. "punctual approvals" then shows its release.`)
