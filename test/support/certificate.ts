import { spawnSync } from 'node:child_process'
import { join } from 'node:path'

/** The files of a self-signed certificate for a name like `DNS:localhost`. Null where there is no openssl. */
export function newCertificate(folder: string, name: string) {
  const [key, cert] = [join(folder, `${name}.key`), join(folder, `${name}.pem`)]
  const request = `req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=${name}`
  return spawnSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert]).status === 0 ? { key, cert } : null
}
