import { exportJWK, generateKeyPair, SignJWT } from 'jose'
import { startReceiver } from '../support/receiver.js'

export const JWT_SECRET = 'a-secret-that-the-provider-and-the-server-share'
export const ISSUER = 'https://id.example'
export const AUDIENCE = 'punctual'

/** Valid for an hour by the server's clock, unless `claims` say otherwise. */
function unsigned(server, claims: object) {
  const now = Math.floor(server.app.clock.now() / 1000)
  return new SignJWT({ iss: ISSUER, aud: AUDIENCE, iat: now, exp: now + 3600, ...claims })
}

export const signWithSecret = (server, claims: object, secret = JWT_SECRET) =>
  unsigned(server, claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(secret))

/** Serves the keys of an RSA and an elliptic pair on loopback, and signs with either. */
export async function startIdentityProvider() {
  const pairs = { RS256: await generateKeyPair('RS256'), ES256: await generateKeyPair('ES256') }
  const keys = await Promise.all(
    Object.entries(pairs).map(async ([kid, { publicKey }]) => ({ ...(await exportJWK(publicKey)), kid })),
  )
  const receiver = await startReceiver({ body: { keys } })
  return {
    receiver,
    keys,
    settings: { jwksUrl: `${receiver.url}/jwks.json`, jwtIssuer: ISSUER, jwtAudience: AUDIENCE },
    sign: (server, claims: object, alg: keyof typeof pairs = 'RS256', key = pairs[alg].privateKey) =>
      unsigned(server, claims).setProtectedHeader({ alg, kid: alg }).sign(key),
  }
}
