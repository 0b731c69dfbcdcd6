import type { QuotaFragment } from '../generated/operations.js'
import { QUOTA_TITLES } from '../ui/plainly.js'
import { numberText } from '../ui/words.js'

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
