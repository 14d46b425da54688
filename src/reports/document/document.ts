/** A report, unescaped. Each format lays the same blocks out in its own way, and leaves out the empty ones. */
export type Document = readonly (Block | false | undefined)[]

/** A string is a paragraph. */
export type Block =
  | string
  | Table
  | { heading: string; level?: number }
  | { notes: readonly string[] }
  | { fields: readonly (readonly [name: string, value: string | Table])[] }
  | { lead: string; indented: Document }

/** One with no rows is empty. */
export interface Table {
  head?: readonly string[]
  rows: readonly (readonly string[])[]
  /** So many columns come first and hold words: one, unless it says otherwise. The rest hold figures. */
  textColumns?: number
  footnote?: string | false
}
