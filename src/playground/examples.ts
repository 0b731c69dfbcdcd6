const create = `# Fires at the start of every minute. Run this with Ctrl-Enter,
# then open the WatchRuns tab and run that.
mutation EveryMinute {
  createScheduledActivity(
    input: {
      name: "Hello, every minute"
      schedule: { cron: "* * * * *" }
      target: {
        notify: { title: "It is {{ run.scheduledAt }}" }
      }
    }
  ) {
    scheduledActivity {
      id
      scheduleDescription
      nextRunAt
    }
    userErrors { field message }
  }
}
`

const watch = `# Lists each change of a run as it happens,
# for as long as this tab stays open.
subscription WatchRuns {
  runEvents {
    type
    at
    scheduledAt
    run {
      status
      output
      activity { name }
    }
  }
}
`

const webhook = `# Sends a signed request every 10 seconds, six times. It calls
# this server's own health check: put your URL in its place.
mutation Webhook {
  createScheduledActivity(
    input: {
      name: "Call a URL"
      schedule: { every: "10s" }
      maximumRunCount: 6
      target: {
        outbound: {
          url: "${location.origin}/healthz"
          method: "GET"
        }
      }
    }
  ) {
    scheduledActivity { id nextRunAt }
    userErrors { field message }
  }
}
`

const list = `query Activities {
  scheduledActivities(first: 20) {
    totalCount
    nodes {
      id
      name
      scheduleDescription
      enabled
      nextRunAt
      lastRun { status startedAt }
    }
  }
}
`

const runNow = `# Copy an id from the Activities tab into the variables below.
mutation RunNow($id: ID!) {
  runNow(id: $id) {
    run { id status }
    userErrors { field message }
  }
}
`

const preview = `# Shows when a schedule would fire, and saves nothing.
query Preview {
  previewSchedule(
    input: {
      schedule: { cron: "30 9 * * MON-FRI" }
      timeZone: "Europe/Paris"
    }
  ) {
    description
    occurrences { at local }
    userErrors { field message }
  }
}
`

export const examples = [
  { query: create },
  { query: watch },
  { query: webhook },
  { query: list },
  { query: runNow, variables: '{ "id": "" }' },
  { query: preview },
]
