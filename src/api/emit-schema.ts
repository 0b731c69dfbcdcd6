// Writes the files in schema/ from the served schema. With --check it only fails when one of them is stale.
import { readFile, writeFile } from 'node:fs/promises'
import { lexicographicSortSchema, printSchema } from 'graphql'
import { applyFileSchema } from './apply-file-schema.js'
import { buildApiSchema } from './schema.js'

const schema = lexicographicSortSchema(buildApiSchema())
const files = {
  'schema/schema.graphql': `# Emitted from the classes in src/api by "npm run generate".\n\n${printSchema(schema)}\n`,
  'schema/activities.schema.json': `${JSON.stringify(applyFileSchema(schema), null, 2)}\n`,
}

for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) await writeFile(path, text)
  else if ((await readFile(path, 'utf8')) !== text) {
    console.error(`${path} no longer matches the classes in src/api. Run "npm run generate".`)
    process.exitCode = 1
  }
}
