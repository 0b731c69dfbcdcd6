import { useController } from 'react-hook-form'
import { useFieldError } from '../../forms/control.js'
import type { CalendarRuleInput, ChoicesQuery } from '../../generated/operations.js'

export function CalendarRules({ calendars }: Pick<ChoicesQuery, 'calendars'>) {
  const { field } = useController({ name: 'calendars' })
  const error = useFieldError('calendars')
  const rules = field.value as CalendarRuleInput[]
  function choose(code: string, choice: string) {
    const others = rules.filter((rule) => rule.code !== code)
    field.onChange(choice ? [...others, { code, defer: choice === 'defer' }] : others)
  }
  return (
    <div className="fields">
      {calendars.map(({ code, name }) => {
        const rule = rules.find((each) => each.code === code)
        return (
          <label key={code} className="field half">
            <span className="label">During {name}</span>
            <select
              value={!rule ? '' : rule.defer ? 'defer' : 'skip'}
              onChange={({ target }) => choose(code, target.value)}
            >
              <option value="">Run as usual</option>
              <option value="skip">Skip</option>
              <option value="defer">Wait for its end</option>
            </select>
          </label>
        )
      })}
      {error && <p className="field error">{error}</p>}
    </div>
  )
}
