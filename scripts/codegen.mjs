// Writes the types that codegen.yml lists. With --check it only fails when a file is stale.
// GraphQL Code Generator's own command needs a later Node than this project does.
import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { codegen } from '@graphql-codegen/core'
import { buildASTSchema, parse } from 'graphql'
import YAML from 'yaml'

const { schema: schemaFile, config, generates } = YAML.parse(await readFile('codegen.yml', 'utf8'))
const schema = parse(await readFile(schemaFile, 'utf8'))

// Each pattern is a folder and all the .graphql files below it.
async function documentsIn(pattern) {
  const [folder] = pattern.split('/**/')
  const names = (await readdir(folder, { recursive: true })).filter((name) => name.endsWith('.graphql')).sort()
  const paths = names.map((name) => join(folder, name))
  return Promise.all(paths.map(async (location) => ({ location, document: parse(await readFile(location, 'utf8')) })))
}

for (const [filename, output] of Object.entries(generates)) {
  const pluginMap = {}
  for (const name of output.plugins) pluginMap[name] = await import(`@graphql-codegen/${name}`)
  const plugins = output.plugins.map((name) => ({ [name]: {} }))
  const documents = output.documents ? await documentsIn(output.documents) : []
  const schemaAst = buildASTSchema(schema)
  const text = await codegen({ filename, schema, schemaAst, documents, config, plugins, pluginMap })
  if (!process.argv.includes('--check')) await writeFile(filename, text)
  else if ((await readFile(filename, 'utf8')) !== text) {
    console.error(`${filename} no longer matches the schema and the operations. Run "npm run generate".`)
    process.exitCode = 1
  }
}
