// The `definition` fields: for each row the input that would save it as it is, without its secrets.
import { hideCredentials } from '../../catalog/git-remotes.js'
import type { Calendar, Endpoint, ProjectNode, Workflow } from '../../db/entities/config.js'
import { executionAsInput } from '../../model/execution.js'
import { hideHeaders } from '../../model/headers.js'
import { type JsonObject, withoutBlanks } from '../../model/json.js'
import { shownSecret } from '../../model/secrets.js'
import { instant } from '../../model/text.js'
import { targetAsInput } from '../../targets/index.js'

export const nodeAsInput = ({ path, name, state, maxRunning, maxQueued, groups, alertTo, gitRemotes }: ProjectNode) =>
  withoutBlanks<JsonObject>({
    path,
    name,
    state,
    maxRunning,
    maxQueued,
    groups,
    alertTo: alertTo.length > 0 ? alertTo : undefined,
    gitRemotes: gitRemotes.map((remote) => ({ name: remote.name, url: hideCredentials(remote.url) })),
  })

export const calendarAsInput = ({ code, name, spec }: Calendar) =>
  withoutBlanks<JsonObject>({
    code,
    name,
    ...spec,
    periods: spec.periods.map(({ from, to }) => ({ from: instant(from), to: instant(to) })),
  })

export const endpointAsInput = ({
  code,
  url,
  format,
  routingKey,
  enabled,
  headers,
  events,
  price,
  ratePerMinute,
  groups,
}: Endpoint) =>
  withoutBlanks<JsonObject>({
    code,
    url,
    format: format === 'STANDARD' ? undefined : format,
    routingKey: shownSecret(routingKey),
    enabled,
    headers: hideHeaders(headers ?? undefined),
    events,
    price,
    ratePerMinute,
    groups,
  })

export const workflowAsInput = ({ code, name, inputSchema, groups, steps }: Workflow) =>
  withoutBlanks<JsonObject>({
    code,
    name,
    inputSchema,
    groups,
    steps: steps.map(({ id, needs, condition, continueOnFailure, target, execution }) =>
      withoutBlanks<JsonObject>({
        id,
        needs,
        if: condition?.text,
        continueOnFailure,
        target: targetAsInput(target),
        execution: execution && executionAsInput(execution),
      }),
    ),
  })
