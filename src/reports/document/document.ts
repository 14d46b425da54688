/** A report, unescaped. Each format lays the same blocks out in its own way, and leaves out the empty ones. */
export type Document = readonly (Block | false | undefined)[]

/** A string is a paragraph, in which a line break is shown as an escape: it may come from an id. */
export type Block =
  | string
  | Table
  | Lines
  | { heading: string; level?: number }
  | { notes: readonly string[] }
  | { fields: readonly (readonly [name: string, value: string | Lines | Table])[] }
  | { lead: string; indented: Document }

export interface Lines {
  lines: readonly string[]
}

/** One with no rows is empty. */
export interface Table {
  /** A line break here is kept, so pass a user's words through `plainLine`. */
  head?: readonly string[]
  rows: readonly (readonly string[])[]
  /** So many columns come first and hold words: one, unless it says otherwise. The rest hold figures. */
  textColumns?: number
  footnote?: string | false
}
