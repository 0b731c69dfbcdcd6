import { ChevronLeft, ChevronRight } from 'lucide-react'
import { useState } from 'react'
import { dayOf, MONTH_NAMES, monthOf, weekdayOf } from '../../time/civil.js'
import { now } from '../data/clock.js'
import { useLive } from '../data/live.js'
import { CalendarDaysDocument, type CalendarDaysQuery } from '../generated/operations.js'
import { Modal } from '../ui/dialog.js'
import { Loaded } from '../ui/page.js'
import { timeText } from '../ui/time.js'
import { counted } from '../ui/words.js'

type Days = CalendarDaysQuery['calendarDays']

/** `month` counts from 0, and weeks begin on Monday. */
function Month({ year, month, days }: { year: number; month: number; days: Days }) {
  const { firstDay, length } = monthOf(dayOf(Date.UTC(year, month)))
  const own = days.filter(({ date }) => Number(date.slice(5, 7)) === month + 1)
  const looks = new Map(own.map(({ date, isWhole }) => [Number(date.slice(8)), isWhole ? 'whole' : 'part']))
  const listed = [...looks].map(([day, look]) => (look === 'whole' ? day : `part of ${day}`)).join(', ')
  return (
    <div className="month" role="img" aria-label={`${MONTH_NAMES[month]}: ${listed || 'no day'}`}>
      <strong>{MONTH_NAMES[month]}</strong>
      {[...'MTWTFSS'].map((letter, index) => (
        <small key={index}>{letter}</small>
      ))}
      {Array.from({ length }, (_, index) => (
        <span key={index} className={looks.get(index + 1)} style={{ gridColumn: weekdayOf(firstDay + index) || 7 }}>
          {index + 1}
        </span>
      ))}
    </div>
  )
}

/** What a calendar covers. `warnings` are those of the save that has just been made. */
export function CalendarYear({ code, warnings = [] }: { code: string; warnings?: string[] }) {
  const [year, setYear] = useState(Number(timeText(now(), 'year')))
  const live = useLive(CalendarDaysDocument, { code, year }, { poll: 60_000 })
  return (
    <Modal wide title={`What ${code} covers`} about="By the days of its own time zone.">
      <div className="dialog-body column">
        {warnings.length > 0 && (
          <p className="notice warn">{['Saved, with parts left out.', ...warnings].join('\n')}</p>
        )}
        <div className="row">
          <button className="button icon repeatable" aria-label="The year before" onClick={() => setYear(year - 1)}>
            <ChevronLeft />
          </button>
          <h3 aria-live="polite">{year}</h3>
          <button className="button icon repeatable" aria-label="The year after" onClick={() => setYear(year + 1)}>
            <ChevronRight />
          </button>
          {live.data && (
            <p className="row last year-legend">
              <span className="whole">
                {counted(live.data.calendarDays.filter(({ isWhole }) => isWhole).length, 'whole day')}
              </span>
              <span className="part">
                {counted(live.data.calendarDays.filter(({ isWhole }) => !isWhole).length, 'day')} in part
              </span>
            </p>
          )}
        </div>
        <Loaded live={live}>
          {({ calendarDays }) => (
            <div className="year">
              {MONTH_NAMES.map((name, month) => (
                <Month key={name} year={year} month={month} days={calendarDays} />
              ))}
            </div>
          )}
        </Loaded>
      </div>
    </Modal>
  )
}
