import { hash, randomBytes } from 'node:crypto'

/** The prefix lets a secret scanner, and a person, tell what has leaked. */
export const newTokenSecret = () => `pnc_${randomBytes(32).toString('base64url')}`

/** All that is stored of a secret. A slow hash would add nothing to 256 random bits. */
export const hashOf = (secret: string) => hash('sha256', secret, 'hex')

/** A token that the server makes is found again by its name, so `createToken` gives nobody a name that starts with this. */
export const SERVER_TOKEN_PREFIX = 'punctual:'
export const FROM_VARIABLE = `${SERVER_TOKEN_PREFIX} PUNCTUAL_ADMIN_TOKEN`
