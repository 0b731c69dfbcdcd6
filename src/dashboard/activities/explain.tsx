import { useState } from 'react'
import { Link } from 'wouter'
import { now } from '../data/clock.js'
import { CHANGES_OF_STATUS, useLive } from '../data/live.js'
import { instantOf, wallTimeOf } from '../data/zones.js'
import { ExplainDocument, type Verdict } from '../generated/operations.js'
import { shownZone } from '../shell/preferences.js'
import { useAddress } from '../ui/address.js'
import { Badge, Card, Loaded, type Tone } from '../ui/page.js'
import { plainly } from '../ui/plainly.js'
import { inWords, iso } from '../ui/words.js'

const TONES: Partial<Record<Verdict, Tone>> = {
  SUCCEEDED: 'good',
  FAILED: 'bad',
  REJECTED: 'bad',
  RUNNING: 'busy',
  QUEUED: 'busy',
  DISABLED: 'warn',
  SKIPPED: 'warn',
  DEDUPLICATED: 'warn',
}

const TITLES: Partial<Record<Verdict, string>> = {
  DEDUPLICATED: 'Another run stood in',
  DISABLED: 'Not enabled',
  UNKNOWN: 'Too long ago',
}

export function Explain({ id }: { id: string }) {
  const address = useAddress()
  const zone = shownZone()
  const asked = Date.parse(address.get('at') ?? '')
  const at = Number.isNaN(asked) ? undefined : iso(asked)
  const [opened] = useState(iso(now()))
  const watch = { runs: { scheduledActivityId: id, types: CHANGES_OF_STATUS } }
  const live = useLive(ExplainDocument, { id, at: at! }, { watch, enabled: at !== undefined })

  return (
    <Card title="Why didn’t it run at…?">
      <form
        className="card-body column"
        onSubmit={(event) => {
          event.preventDefault()
          address.set({ at: instantOf(String(new FormData(event.currentTarget).get('at')), zone) })
        }}
      >
        <label className="field">
          <span className="label">Time ({zone})</span>
          <input
            name="at"
            type="datetime-local"
            step={1}
            max="9999-12-31T23:59:59"
            required
            defaultValue={wallTimeOf(at ?? opened, zone)}
          />
        </label>
        <button className="button">Explain</button>
        <div role="status" hidden={!at}>
          {at && (
            <Loaded live={live}>
              {({ explain }) =>
                explain && (
                  <div className="verdict">
                    <Badge tone={TONES[explain.verdict]}>{TITLES[explain.verdict] ?? inWords(explain.verdict)}</Badge>
                    <p>{plainly(explain.message)}</p>
                    {explain.run && <Link href={`/runs/${explain.run.id}`}>View the run</Link>}
                  </div>
                )
              }
            </Loaded>
          )}
        </div>
      </form>
    </Card>
  )
}
