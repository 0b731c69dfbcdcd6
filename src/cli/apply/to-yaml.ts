import { Document, Scalar, visit } from 'yaml'
import { UNSAFE } from '../terminal.js'

/** The file that `apply` takes. */
export function toYaml(file: object): string {
  const document = new Document(file, { aliasDuplicateObjects: false })
  visit(document, {
    // Only between double quotes does an escape stand for its character. A bare << would merge.
    Scalar(_, node) {
      if (typeof node.value === 'string' && (node.value.search(UNSAFE) >= 0 || node.value === '<<'))
        node.type = Scalar.QUOTE_DOUBLE
    },
  })
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: false }).trimEnd()
}
