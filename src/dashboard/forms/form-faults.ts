export interface Fault {
  /** Dotted, as a field's name. */
  path: string
  message: string
}

/** What a form finds wrong by itself, before anything is sent. */
export class FormFaults extends Error {
  constructor(readonly faults: Fault[]) {
    super(faults.map(({ message }) => message).join('\n'))
  }
}
