import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose'
import { isJsonObject } from '../model/json.js'
import { LIMITS } from '../model/limits.js'
import { storable } from '../model/text.js'

export interface JwtSettings {
  jwtSecret?: string
  jwksUrl?: string
  jwtIssuer?: string
  jwtAudience?: string
  jwtGroupsClaim: string
}

/** What a valid JWT says of its holder. */
export interface JwtIdentity {
  username: string
  /** Null when the provider says that it has left them out. */
  groups: string[] | null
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

/** The provider's keys could not be had, so nothing is known of the token, and its holder should keep it. */
export class JwksUnavailable extends Error {
  readonly code = 'JWKS_UNAVAILABLE'

  constructor(cause: unknown) {
    super("The server cannot read the identity provider's keys. Try again shortly, with the same token.", { cause })
  }
}

/** The keys were read, and the token's header names none of them, or several. */
const TOKENS_FAULTS = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported]

function remoteKeys(url: string): JWTVerifyGetKey {
  const keys = createRemoteJWKSet(new URL(url))
  return (header, token) =>
    keys(header, token).catch((error: unknown) => {
      throw TOKENS_FAULTS.some((fault) => error instanceof fault) ? error : new JwksUnavailable(error)
    })
}

/** Cognito's access tokens have no `aud`, and name the app in `client_id`. */
function checkAudience(payload: JWTPayload, audience: string): void {
  const claim = payload.aud === undefined && payload.client_id !== undefined ? 'client_id' : 'aud'
  if ([payload[claim]].flat().includes(audience)) return
  throw new errors.JWTClaimValidationFailed(`the "${claim}" claim is not PUNCTUAL_JWT_AUDIENCE`, payload, claim)
}

/** A dot leads into a nested claim, as in Keycloak's, or is part of a name, as in Auth0's, which are URLs. */
function claimAt(claims: unknown, path: string): unknown {
  if (!isJsonObject(claims)) return undefined
  if (Object.hasOwn(claims, path)) return claims[path]
  return Object.keys(claims)
    .filter((name) => path.startsWith(`${name}.`))
    .map((name) => claimAt(claims[name], path.slice(name.length + 1)))
    .find((value) => value !== undefined)
}

function groupsOf(payload: JWTPayload, claim: string): string[] | null {
  const given = claimAt(payload, claim)
  // Entra's two ways of saying that there are too many to list.
  const areElsewhere = claimAt(payload._claim_names, claim) !== undefined || (claim === 'groups' && payload.hasgroups)
  if (given === undefined && areElsewhere) return null
  // Some providers send a lone group without its list.
  return [...new Set([given].flat().filter(isName))].sort()
}

export type JwtVerifier = (jwt: string, now: number) => Promise<JwtIdentity>

/** Null when the settings name no provider. The verifier throws for a token that is not valid, or JwksUnavailable. */
export function jwtVerifier(settings: JwtSettings): JwtVerifier | null {
  const { jwtSecret, jwksUrl, jwtIssuer, jwtAudience, jwtGroupsClaim } = settings
  if (!jwtSecret && !jwksUrl) return null
  const key: JWTVerifyGetKey = jwksUrl ? remoteKeys(jwksUrl) : () => Buffer.from(jwtSecret!)
  return async (jwt, now) => {
    const { payload } = await jwtVerify(jwt, key, {
      algorithms: jwksUrl ? KEY_ALGORITHMS : SECRET_ALGORITHMS,
      issuer: jwtIssuer,
      requiredClaims: ['sub', 'exp'],
      currentDate: new Date(now),
      clockTolerance: CLOCK_TOLERANCE,
    })
    if (jwtAudience !== undefined) checkAudience(payload, jwtAudience)
    if (!isName(payload.sub)) throw new errors.JWTInvalid('The "sub" claim is not a name')
    return {
      username: JWT_PREFIX + payload.sub,
      groups: groupsOf(payload, jwtGroupsClaim),
      issuedAt: payload.iat === undefined ? null : payload.iat * 1000,
      expiresAt: Math.floor(payload.exp! * 1000),
    }
  }
}
