import { useController } from 'react-hook-form'
import { Remark } from '../../forms/control.js'
import type { CalendarRuleInput, OffersQuery } from '../../generated/operations.js'

const CHOICES: Record<string, { title: string; rule: Omit<CalendarRuleInput, 'code'> }> = {
  skip: { title: 'Skip', rule: { defer: false } },
  defer: { title: 'Wait for its end', rule: { defer: true } },
  PREVIOUS_DAY: { title: 'Move to the free day before', rule: { defer: false, shift: 'PREVIOUS_DAY' } },
  NEXT_DAY: { title: 'Move to the free day after', rule: { defer: false, shift: 'NEXT_DAY' } },
}

export const calendarRulesOf = (calendars: OffersQuery['calendars']) => () => <CalendarRules calendars={calendars} />

function CalendarRules({ calendars }: Pick<OffersQuery, 'calendars'>) {
  const { field } = useController({ name: 'calendars' })
  const rules = field.value as CalendarRuleInput[]
  function choose(code: string, choice: string) {
    const others = rules.filter((rule) => rule.code !== code)
    field.onChange(choice ? [...others, { code, ...CHOICES[choice]!.rule }] : others)
  }
  return (
    <>
      {calendars.map(({ code, name }) => {
        const rule = rules.find((each) => each.code === code)
        return (
          <label key={code} className="field half">
            <span className="label">During {name}</span>
            <select
              name="calendars"
              value={!rule ? '' : (rule.shift ?? (rule.defer ? 'defer' : 'skip'))}
              onChange={({ target }) => choose(code, target.value)}
            >
              <option value="">Run as usual</option>
              {Object.entries(CHOICES).map(([choice, { title }]) => (
                <option key={choice} value={choice}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        )
      })}
      <Remark name="calendars" />
    </>
  )
}
