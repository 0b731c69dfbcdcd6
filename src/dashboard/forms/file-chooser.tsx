import { useFormContext } from 'react-hook-form'
import { LIMITS } from '../../model/limits.js'
import { attempt } from '../ui/action.js'

/** Windows programs save text as UTF-16 too, with a mark that says so. */
async function textOf(file: File): Promise<string> {
  if (file.size > LIMITS.requestBytes) {
    throw new Error(`"${file.name}" is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB. Export fewer years.`)
  }
  const bytes = new Uint8Array(await file.arrayBuffer())
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8').decode(bytes)
}

/** Fills a field with the text of a file. */
export function FileChooser({ name, label }: { name: string; label: string }) {
  const { setValue } = useFormContext()
  const take = (file?: File) => file && attempt(async () => setValue(name, await textOf(file), { shouldDirty: true }))
  return <input type="file" aria-label={`${label}: choose a file`} onChange={({ target }) => take(target.files?.[0])} />
}
