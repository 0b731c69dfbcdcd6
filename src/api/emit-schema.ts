// Writes the served schema to schema/schema.graphql. With --check it only fails when that file is stale.
import { readFile, writeFile } from 'node:fs/promises'
import { lexicographicSortSchema, printSchema } from 'graphql'
import { buildApiSchema } from './schema.js'

const PATH = 'schema/schema.graphql'
const text = `# Emitted from the classes in src/api by "npm run generate".\n\n${printSchema(lexicographicSortSchema(buildApiSchema()))}\n`

if (!process.argv.includes('--check')) await writeFile(PATH, text)
else if ((await readFile(PATH, 'utf8')) !== text) {
  console.error(`${PATH} no longer matches the classes in src/api. Run "npm run generate".`)
  process.exitCode = 1
}
