import { createContext, use } from 'react'

/** What the controls of one form share, besides their values. */
export interface Setting {
  /** In which times are shown and typed. */
  zone: string
  /** Whether labels name the zone, since no field of the form does. */
  namesZone: boolean
  /** Messages by the whole name of their field. */
  problems: Record<string, string>
  /** Those of them that the last save met. */
  refusals: Record<string, string>
  /** Those of a list no longer fit once its rows have moved. */
  clearProblems(): void
}

export const SettingContext = createContext<Setting | null>(null)

export const useSetting = () => use(SettingContext)!
