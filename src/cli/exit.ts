export const FAILED = 1
export const WRONG_USAGE = 2

/** The command was typed wrongly, so nothing was tried. */
export class WrongUsage extends Error {}
