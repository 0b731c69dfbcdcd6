import { createRemoteJWKSet, errors, jwtVerify, type JWTVerifyGetKey } from 'jose'
import { LIMITS } from '../model/limits.js'
import { storable } from '../model/text.js'

export interface JwtSettings {
  jwtSecret?: string
  jwksUrl?: string
  jwtIssuer?: string
  jwtAudience?: string
}

/** What a valid JWT says of its holder. */
export interface JwtIdentity {
  username: string
  groups: string[]
  issuedAt: number | null
  expiresAt: number
}

export const JWT_PREFIX = 'jwt:'

// Pinned, so that a token cannot choose to have a public key taken for a shared secret.
const SECRET_ALGORITHMS = ['HS256', 'HS384', 'HS512']
const KEY_ALGORITHMS = ['RS', 'PS', 'ES']
  .flatMap((family) => [`${family}256`, `${family}384`, `${family}512`])
  .concat('EdDSA', 'Ed25519')

/** A provider whose clock is a little ahead issues tokens that are not valid yet by ours. */
const CLOCK_TOLERANCE = '5s'

const isName = (value: unknown): value is string =>
  typeof value === 'string' && value !== '' && storable(value, LIMITS.nameLength) === value

/** The keys could not be had, which the operator must hear of. Any other failure is the token's own. */
export const isProviderFault = (error: unknown) =>
  !(error instanceof errors.JOSEError) ||
  [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code].includes(error.code)

export type JwtVerifier = (jwt: string, now: number) => Promise<JwtIdentity>

/** Null when the settings name no provider. The verifier throws for a token that is not valid. */
export function jwtVerifier({ jwtSecret, jwksUrl, jwtIssuer, jwtAudience }: JwtSettings): JwtVerifier | null {
  if (!jwtSecret && !jwksUrl) return null
  const key: JWTVerifyGetKey = jwksUrl ? createRemoteJWKSet(new URL(jwksUrl)) : () => Buffer.from(jwtSecret!)
  return async (jwt, now) => {
    const { payload } = await jwtVerify(jwt, key, {
      algorithms: jwksUrl ? KEY_ALGORITHMS : SECRET_ALGORITHMS,
      issuer: jwtIssuer,
      audience: jwtAudience,
      requiredClaims: ['sub', 'exp'],
      currentDate: new Date(now),
      clockTolerance: CLOCK_TOLERANCE,
    })
    if (!isName(payload.sub)) throw new errors.JWTInvalid('The "sub" claim is not a name')
    return {
      username: JWT_PREFIX + payload.sub,
      // Some providers send a lone group without its list.
      groups: [...new Set([payload.groups].flat().filter(isName))].sort(),
      issuedAt: payload.iat === undefined ? null : payload.iat * 1000,
      expiresAt: Math.floor(payload.exp! * 1000),
    }
  }
}
