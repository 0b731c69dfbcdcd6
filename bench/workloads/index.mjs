// A workload has a name, a group, a title and `run(trial)`. One with peers also has `contenders` and a `goal`.
const NAMES = ['burst', 'cron', 'webhooks', 'quiet', 'backlog', 'create', 'apply', 'subscribers', 'page']

export const WORKLOADS = await Promise.all(NAMES.map(async (name) => (await import(`./${name}.mjs`)).default))
