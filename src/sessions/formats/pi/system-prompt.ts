import { textOf } from '../parts/content.js'
import { type Fields, fieldsOf } from '../parts/fields.js'

/** pi's first system message is the whole prompt. Each later one changes sections by name, and outlives compactions. */
export class SystemPrompt {
  first: string | undefined
  private readonly changes = new Map<unknown, { text: string; place: number }>()

  /** Gives the text that is to stand in the conversation at `place`, which is none for the first. */
  patch(message: Fields, place: number): string {
    // Text outside the sections adds to what there is, so it gets a name that nothing replaces.
    const named: [unknown, unknown][] = [[message, message.content], ...Object.entries(fieldsOf(message.sections))]
    const text = named
      .map(([, section]) => textOf(section))
      .filter(Boolean)
      .join('\n\n')
    if (this.first === undefined) {
      this.first = text
      return ''
    }
    for (const [name, section] of named) this.changes.set(name, { text: textOf(section), place })
    return text
  }

  /** The changes that still hold, of those that stand before a kept tail. */
  changesBefore(place = Infinity): string[] {
    return [...this.changes.values()].filter((change) => change.place < place).map(({ text }) => text)
  }
}
