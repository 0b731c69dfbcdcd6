import { toast } from 'sonner'
import { mutate } from '../data/client.js'
import { ask } from '../forms/ask.js'
import { type QuotaFragment, type QuotaKind, SetQuotasDocument, type SetQuotasInput } from '../generated/operations.js'
import { QUOTA_TITLES } from '../ui/plainly.js'

/** With neither a user nor an agent, these are the defaults. */
export const askForQuotas = (
  title: string,
  whose: Omit<SetQuotasInput, 'limits'>,
  quotas: Pick<QuotaFragment, 'kind' | 'limit'>[],
  about = '',
) =>
  ask<Partial<Record<QuotaKind, number | null>>>({
    title,
    about: `${about} An empty field is no limit.`,
    fields: quotas.map(({ kind }) => ({ name: kind, label: QUOTA_TITLES[kind], kind: 'count', half: true })),
    stored: Object.fromEntries(quotas.map(({ kind, limit }) => [kind, limit])),
    button: 'Save',
    async save(changes) {
      const limits = Object.entries(changes).map(([kind, limit]) => ({ kind: kind as QuotaKind, limit }))
      await mutate(SetQuotasDocument, { input: { ...whose, limits } })
      toast.success('Saved')
    },
  })
