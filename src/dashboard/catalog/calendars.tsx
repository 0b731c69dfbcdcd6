import { client, mutate } from '../data/client.js'
import { zoneNames } from '../data/zones.js'
import {
  CalendarDefinitionsDocument,
  CatalogCalendarsDocument,
  DeleteCalendarDocument,
  SaveCalendarDocument,
  type SaveCalendarInput,
} from '../generated/operations.js'
import { openDialog } from '../ui/dialog-stack.js'
import { CalendarYear } from './calendar-year.js'
import { byCode, CODE, Coded, NAME } from './entry.js'
import { Shelf } from './shelf.js'

export const Calendars = () => (
  <Shelf
    noun="calendar"
    operation="saveCalendar"
    about="A calendar lists holidays, freezes or quiet hours, in which activities skip or wait."
    document={CatalogCalendarsDocument}
    keyOf={byCode}
    columns={() => [
      {
        title: 'Calendar',
        kind: 'main',
        cell: ({ code, name }) => <Coded code={code} below={name} />,
      },
      { title: 'Time zone', kind: 'extra', cell: ({ timeZone }) => timeZone },
      {
        title: 'Year',
        kind: 'end',
        cell: ({ code }) => (
          <button
            className="button plain"
            aria-label={`The year of ${code}`}
            onClick={() => openDialog(<CalendarYear code={code} />)}
          >
            Year
          </button>
        ),
      },
    ]}
    fields={[
      CODE,
      NAME,
      { name: 'timeZone', label: 'Time zone', placeholder: 'UTC', suggestions: zoneNames() },
      {
        name: 'dates',
        label: 'Whole days',
        kind: 'lines',
        half: true,
        placeholder: '2030-12-25',
        hint: 'One to a line',
      },
      {
        name: 'crons',
        label: 'Minutes, as cron expressions',
        kind: 'lines',
        half: true,
        placeholder: '* 22-23 * * *',
        hint: 'One to a line',
      },
      {
        name: 'periods',
        label: 'Periods',
        rows: {
          noun: 'period',
          fields: [
            { name: 'from', label: 'From', kind: 'time', required: true, half: true },
            { name: 'to', label: 'To', kind: 'time', required: true, half: true },
          ],
        },
      },
      { name: 'ics', label: 'iCalendar file', kind: 'file', placeholder: 'Or paste its text' },
    ]}
    remove={({ code }) => mutate(DeleteCalendarDocument, { code })}
    inputOf={async ({ code }) =>
      (await client.request(CalendarDefinitionsDocument)).calendars.find((each) => each.code === code)?.definition
    }
    save={async (input: SaveCalendarInput, stored) => {
      const { calendar, warnings } = await mutate(SaveCalendarDocument, { input, createOnly: !stored })
      return <CalendarYear code={calendar!.code} warnings={warnings} />
    }}
  />
)
