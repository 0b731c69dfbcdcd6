import type { Field } from '../forms/fields.js'
import { Lines } from '../ui/table.js'

export const CODE: Field = { name: 'code', label: 'Code', kind: 'code', required: true, half: true }
export const NAME: Field = { name: 'name', label: 'Name', half: true }
export const GROUPS: Field = {
  name: 'groups',
  label: 'Groups that may use it',
  kind: 'list',
  emptyIsList: true,
  hint: '* is everyone. With none, only admins may.',
}
export const INPUT_SCHEMA: Field = { name: 'inputSchema', label: 'JSON Schema of its input', kind: 'json' }

export const byCode = ({ code }: { code: string }) => code
export const definitionOf = ({ definition }: { definition: unknown }) => definition
export const audienceOf = ({ groups }: { groups: string[] }) =>
  groups.includes('*') ? 'Everyone' : groups.join(', ') || 'Admins'

/** The cell that names a row. */
export const Coded = ({ code, below }: { code: string; below?: string | null }) => (
  <Lines below={below}>
    <code>{code}</code>
  </Lines>
)
