import { randomBytes } from 'node:crypto'
import pg from 'pg'
import { MIGRATED } from './source-hash.js'

export const POSTGRES_TEMPLATE = `punctual_template_${MIGRATED}`

export async function administer(url: string, statement: string) {
  const client = new pg.Client(url)
  await client.connect()
  try {
    return (await client.query(statement)).rows
  } finally {
    await client.end()
  }
}

export async function copyDatabase(serverUrl: string, template: string) {
  const name = `punctual_test_${randomBytes(8).toString('hex')}`
  await administer(serverUrl, `create database ${name} template ${template} encoding 'UTF8'`)
  return {
    name,
    url: Object.assign(new URL(serverUrl), { pathname: name }).href,
    drop: () => administer(serverUrl, `drop database if exists ${name} with (force)`),
  }
}
