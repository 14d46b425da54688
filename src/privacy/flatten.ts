interface Flattened {
  /** Much as YAML would show it. */
  text: string
  data: unknown
}

/** Plain data as one text, in which each value stands beside its key. */
export function flatten(data: unknown): Flattened {
  return mapLeaves(data, (leaf) => leaf)
}

/** Flattens data, and copies it with each key, text and number changed. `at` is where that starts in the flat text. */
export function mapLeaves(whole: unknown, change: (leaf: string, at: number) => string): Flattened {
  let text = ''
  const write = (leaf: string, before = '', after = ''): string => {
    const changed = change(leaf, text.length + before.length)
    text += before + leaf + after
    return changed
  }
  const visit = (data: unknown, isField: boolean): unknown => {
    if (typeof data === 'string') {
      // Quotes tell the rules that a value is no code, and where it ends.
      const quote = isField && !/["\n]/.test(data) ? '"' : ''
      return write(data, quote, quote)
    }
    if (typeof data === 'number') {
      const changed = write(String(data))
      return changed === String(data) ? data : changed
    }
    if (typeof data !== 'object' || data === null) return data
    if (Array.isArray(data)) {
      // A list is often the words of a command.
      const divider = data.some((inner) => typeof inner !== 'string' || inner.includes('\n')) ? '\n' : ' '
      return data.map((inner) => {
        text += divider
        return visit(inner, false)
      })
    }
    return Object.fromEntries(Object.entries(data).map(([key, inner]) => [write(key, '\n', ': '), visit(inner, true)]))
  }
  const data = visit(whole, false)
  return { text, data }
}
