import type { ConfigCache } from '../db/config-cache.js'
import type { Json, JsonObject } from '../model/json.js'
import type { Admitted, FiringContext, Route, Setting, TemplateRoots } from './contract.js'

/** One kind of target. A refusal's field starts inside the kind's own input. */
export interface Kind<Input, Stored> {
  /** Normalises and checks it when it is saved. */
  read(input: Input, stored: Stored | undefined, setting: Setting, roots: TemplateRoots): Stored
  asInput(target: Stored): JsonObject | string
  /** Checks what may have changed since, and renders its templates. */
  admit(target: Stored, firing: FiringContext): Admitted
  route(target: Stored, configCache: ConfigCache): Route
  /** The part of it in which templates are looked up. */
  templated(target: Stored): Json | undefined
}

/** A stored target's fields as its input takes them. */
export const fieldsOf = <Stored extends { type: string }>({ type, ...fields }: Stored) => fields
