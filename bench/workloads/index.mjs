// A workload has a name, a group, a title and `run(trial)`. One with peers also has `contenders` and a `goal`.
const NAMES = [
  ...[
    'burst',
    'cron',
    'webhooks',
    'quiet',
    'backlog',
    'large-inputs',
    'remote',
    'run-now',
    'create',
    'apply',
    'subscribers',
    'page',
    'workflows',
    'in-app',
  ],
  ...[
    'start',
    'outage',
    'recurrence',
    'fan-out',
    'chain',
    'sleepers',
    'waiters',
    'triggers',
    'worker',
    'parked',
    'retry',
    'quotas',
    'members',
    'alerts',
    'stored',
    'operations',
  ],
  ...['variations', 'flood', 'ten-million', 'steady', 'dashboard'],
]

export const WORKLOADS = (await Promise.all(NAMES.map((name) => import(/* @vite-ignore */ `./${name}.mjs`)))).flatMap(
  (file) => file.default,
)
