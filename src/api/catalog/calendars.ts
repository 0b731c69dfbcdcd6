import { Args, ArgsType, Ctx, InputType, Int, Mutation, ObjectType, Query, Resolver, Root } from 'type-graphql'
import type { Calendar as CalendarRow } from '../../db/entities/config.js'
import { calendarAsInput } from '../../services/catalog/as-input.js'
import { listCalendarDays } from '../../services/catalog/calendar-days.js'
import { listCalendars } from '../../services/catalog/list.js'
import { saveCalendar } from '../../services/catalog/save-calendar.js'
import type { Context } from '../context.js'
import { Nullable, Required } from '../fields.js'
import { Payload } from '../payload.js'
import { SaveArgs } from '../save-args.js'
import { DateTime, JSONScalar } from '../scalars.js'

@ObjectType({ description: 'Holidays, freezes or quiet hours that many activities share.', simpleResolvers: true })
export class Calendar {
  @Required(() => String, 'What activities call it.')
  code!: string

  @Required(() => String, 'What people call it.')
  name!: string

  @Required(() => String, 'The IANA zone in which its days and crons are read.')
  timeZone(@Root() calendar: CalendarRow) {
    return calendar.spec.timeZone
  }

  @Required(() => JSONScalar, 'The input that would save it as it is.')
  definition(@Root() calendar: CalendarRow) {
    return calendarAsInput(calendar)
  }
}

@ObjectType({
  description: "A day, in a calendar's zone, of which the calendar covers some or all.",
  simpleResolvers: true,
})
export class CalendarDay {
  @Required(() => String, 'As YYYY-MM-DD.')
  date!: string

  @Required(() => Boolean, 'Whether it is covered from its start to its end.')
  isWhole!: boolean
}

@ArgsType()
class CalendarDaysArgs {
  @Required(() => String, "The calendar's code.")
  code!: string

  @Required(() => Int, 'Such as 2030.')
  year!: number
}

@InputType({ description: 'A stretch of time.' })
export class PeriodInput {
  @Required(() => DateTime, 'Its first instant.')
  from!: number

  @Required(() => DateTime, 'Its end, which is no longer inside it.')
  to!: number
}

@InputType({ description: 'A calendar. An absent field keeps the stored value, and null resets it to its default.' })
export class SaveCalendarInput {
  @Required(() => String, 'What activities call it.')
  code!: string

  @Nullable(() => String, 'Its code by default.')
  name?: string | null

  @Nullable(() => String, 'An IANA name. UTC by default.')
  timeZone?: string | null

  @Nullable(() => [String], 'Whole days, as YYYY-MM-DD.')
  dates?: string[] | null

  @Nullable(() => [PeriodInput], 'Stretches between two instants.')
  periods?: PeriodInput[] | null

  @Nullable(() => [String], 'Each minute that one of these expressions matches.')
  crons?: string[] | null

  @Nullable(
    () => String,
    'The text of an iCalendar file: each of its events. A file for `punctual apply` may give its path.',
  )
  ics?: string | null
}

@ObjectType({ description: 'The answer to `saveCalendar`.', simpleResolvers: true })
export class CalendarPayload extends Payload {
  @Nullable(() => Calendar, 'The calendar as it now is.')
  calendar!: Calendar | null

  @Required(() => [String], 'The parts of `ics` that were left out because they take up no time, such as to-dos.')
  warnings!: string[]
}

@ArgsType()
class SaveCalendarArgs extends SaveArgs {
  @Required(() => SaveCalendarInput, 'The calendar.')
  input!: SaveCalendarInput
}

@Resolver()
export class CalendarResolver {
  @Query(() => [Calendar], { description: 'Every calendar.' })
  calendars(@Ctx() { app, caller }: Context) {
    return listCalendars(app, caller)
  }

  @Query(() => [CalendarDay], { description: 'The days of one year that a calendar covers. Admins only.' })
  calendarDays(@Args(() => CalendarDaysArgs) args: CalendarDaysArgs, @Ctx() { app, caller }: Context) {
    return listCalendarDays(app, caller, args)
  }

  @Mutation(() => CalendarPayload, { description: 'Creates or changes a calendar, for every activity that names it.' })
  saveCalendar(@Args(() => SaveCalendarArgs) args: SaveCalendarArgs, @Ctx() { app, caller }: Context) {
    return saveCalendar(app, caller, args)
  }
}
