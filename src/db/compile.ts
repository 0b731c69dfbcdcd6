/**
 * Makes a function for one shape of row. A loop for all shapes would look each property up by name, row by row.
 * The source holds the names of columns, and never a user's text.
 */
export const compile = <Compiled>(source: string) => (new Function(`return ${source}`) as () => Compiled)()
