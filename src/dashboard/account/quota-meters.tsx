import type { QuotaFragment, QuotaKind } from '../generated/operations.js'
import { numberText } from '../ui/words.js'

export const QUOTA_TITLES: Record<QuotaKind, string> = {
  ACTIVE: 'Enabled activities',
  RECURRING: 'Recurring activities',
  DAILY_FIRES: 'Fires in 24 hours',
  DAILY_NOTIFY_FIRES: 'Notifications in 24 hours',
  DAILY_CONVERSATION_FIRES: 'Fires of one conversation in 24 hours',
  DAILY_BYTES: 'Bytes stored today',
}

/** The server counts fires and bytes only against a limit. */
export const usedOf = ({ kind, used, limit }: QuotaFragment) =>
  limit === null && kind.startsWith('DAILY') ? '–' : numberText(used)

export const QuotaMeters = ({ quotas }: { quotas: QuotaFragment[] }) => (
  <div className="quotas">
    {quotas.map(({ kind, used, limit }) => {
      const share = limit === null ? 0 : limit === 0 ? 1 : Math.min(1, used / limit)
      return (
        <div key={kind}>
          <span className="muted">{QUOTA_TITLES[kind]}</span>
          <p>
            <strong>{usedOf({ kind, used, limit })}</strong>{' '}
            {limit === null ? <span className="muted">no limit</span> : `of ${numberText(limit)}`}
          </p>
          <div className={`meter ${share === 1 ? 'bad' : share >= 0.8 ? 'warn' : 'busy'}`}>
            <i style={{ width: `${share * 100}%` }} />
          </div>
        </div>
      )
    })}
  </div>
)
