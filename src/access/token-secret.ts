import { hash, randomBytes } from 'node:crypto'

/** The prefix lets a secret scanner, and a person, tell what has leaked. */
export const newTokenSecret = () => `pnc_${randomBytes(32).toString('base64url')}`

/** All that is stored of a secret. A slow hash would add nothing to 256 random bits. */
export const hashOf = (secret: string) => hash('sha256', secret, 'hex')
