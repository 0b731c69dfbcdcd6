import { Migration } from '@mikro-orm/migrations'

const CHANGES = `
alter table activity_state
  add settled_ahead json,
  add next_slot_at timestamptz(3),
  add aimed_at timestamptz(3),
  add zone_data text;
create index activity_state_shifting on activity_state (id) where next_slot_at is not null;

alter table run add originals json;
-- Occurrences can be moved to the very time of one that is skipped, so a run of moved ones has a key of its own.
drop index run_occurrence;
create unique index run_occurrence on run (
  scheduled_at,
  activity_id,
  (case when cause in ('SCHEDULE', 'CATCH_UP') then case when originals is null then revision else -revision end end)
) where parent_id is null;

-- One-offs queue by default. Taken apart as json, since jsonb would reorder the keys of users' documents.
update revision r set definition = (
  select json_object_agg(key, case key when 'overlapPolicy' then '"QUEUE"'::json else value end order by place)
  from json_each(r.definition) with ordinality field(key, value, place)
)
from activity a join activity_state s using (id)
where r.activity_id = a.id and r.revision = s.revision and a.schedule_kind = 'ONCE'
  and case when a.schedule_kind = 'ONCE' then r.definition ->> 'overlapPolicy' = 'SKIP' end;
`

export class Shifts extends Migration {
  override up(): void {
    this.addSql(CHANGES)
  }
}
