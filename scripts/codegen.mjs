// Writes the types of the faces from schema/schema.graphql. With --check it only fails when a file is stale.
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { codegen } from '@graphql-codegen/core'
import * as typedDocumentNode from '@graphql-codegen/typed-document-node'
import * as typescript from '@graphql-codegen/typescript'
import * as typescriptOperations from '@graphql-codegen/typescript-operations'
import { buildASTSchema, parse } from 'graphql'

const config = {
  enumsAsTypes: true,
  useTypeImports: true,
  strictScalars: true,
  // Documents are strings, so that no face needs the graphql package at run time.
  documentMode: 'string',
  scalars: { DateTime: 'string', Duration: 'string', JSON: 'unknown' },
}
const schema = parse(await readFile('schema/schema.graphql', 'utf8'))

async function documentsIn(folder) {
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.graphql')).sort()
  const paths = names.map((name) => join(folder, name))
  return Promise.all(paths.map(async (location) => ({ location, document: parse(await readFile(location, 'utf8')) })))
}

async function generate(filename, pluginMap, documents = []) {
  const plugins = Object.keys(pluginMap).map((name) => ({ [name]: {} }))
  const schemaAst = buildASTSchema(schema)
  const text = await codegen({ filename, schema, schemaAst, documents, config, plugins, pluginMap })
  if (!process.argv.includes('--check')) await writeFile(filename, text)
  else if ((await readFile(filename, 'utf8')) !== text) {
    console.error(`${filename} no longer matches the schema and the operations. Run "npm run generate".`)
    process.exitCode = 1
  }
}

await generate('src/client/generated/schema.ts', { typescript })
for (const face of ['src/client', 'src/cli', 'src/mcp', 'src/dashboard']) {
  const plugins = { 'typescript-operations': typescriptOperations, 'typed-document-node': typedDocumentNode }
  await generate(`${face}/generated/operations.ts`, plugins, await documentsIn(face))
}
