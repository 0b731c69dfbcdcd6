import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { TLSSocket } from 'node:tls'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { terminal } from '../cli/punctual.js'
import { newCertificate } from '../support/certificate.js'
import { postgresUrl, removeFolder, temporaryFolder } from '../support/database.js'
import { open, place } from './open.js'

const folder = await temporaryFolder()
afterAll(() => removeFolder(folder))
const [forAddress, forName] = ['IP:127.0.0.1', 'DNS:localhost'].map(
  (name) => postgresUrl && newCertificate(folder, name),
)

/** A fresh database at 127.0.0.1, through a front that agrees to TLS as PostgreSQL does. */
async function placeOverTls({ key, cert }, parameters: Record<string, string>) {
  const fresh = await place()
  const { hostname, port } = new URL(fresh.url)
  const front = createServer((client) =>
    client
      .on('error', () => {})
      .once('data', () => {
        client.write('S')
        const near = new TLSSocket(client, { isServer: true, key: readFileSync(key), cert: readFileSync(cert) })
        const far = connect(Number(port || 5432), hostname)
        near.pipe(far).pipe(near)
        near.on('error', () => {}).on('close', () => far.destroy())
        far.on('error', () => near.destroy())
      }),
  )
  await once(front.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void front.close())
  const url = new URL(fresh.url)
  url.host = `127.0.0.1:${front.address().port}`
  url.search = String(new URLSearchParams(parameters))
  return { ...fresh, url: url.href }
}

const openOverTls = async (certificate, parameters) => open(await placeOverTls(certificate, parameters))

describe.runIf(forAddress)('PostgreSQL over TLS', () => {
  it('checks the certificate against the address that the URL gives', async () => {
    const db = await openOverTls(forAddress, { sslmode: 'verify-full', sslrootcert: forAddress.cert })
    expect(await db.query('select 1 as n')).toEqual([{ n: 1 }])
    await expect(openOverTls(forName, { sslmode: 'verify-full', sslrootcert: forName.cert })).rejects.toThrow(
      /127.0.0.1 is not in the cert's list/,
    )
  })

  it('checks it under sslmode=require too, names the cure, and keeps warnings out of the log', async () => {
    const warn = vi.spyOn(process, 'emitWarning')
    await expect(openOverTls(forAddress, { sslmode: 'require' })).rejects.toThrow(/self-signed.*sslrootcert=FILE/)
    expect(warn).not.toHaveBeenCalled()
  })

  it('checks it against the usual authorities under sslrootcert=system, whatever the mode', async () => {
    for (const mode of [{}, { sslmode: 'no-verify' }]) {
      await expect(openOverTls(forAddress, { sslrootcert: 'system', ...mode })).rejects.toThrow('self-signed')
    }
    const { url } = await placeOverTls(forAddress, { sslrootcert: 'system' })
    const { punctual } = await terminal(undefined, { DATABASE_URL: url, NODE_EXTRA_CA_CERTS: forAddress.cert })
    expect(await punctual('backup', 'over-tls.dump')).toMatchObject({ exitCode: 0 })
  })

  it('leaves it unchecked under sslmode=no-verify', async () => {
    const db = await openOverTls(forName, { sslmode: 'no-verify' })
    expect(await db.query('select 1 as n')).toEqual([{ n: 1 }])
  })
})
