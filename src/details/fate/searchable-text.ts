import { type Sentence, sentencesOf } from './sentences.js'
import { termSetOf } from './terms.js'

/** A text of the context. Most have nothing to do with a claim, so they are parted into sentences only on demand. */
export class Block {
  readonly has: ReadonlySet<string>
  private byTerm?: Map<string, Sentence[]>

  constructor(
    readonly text: string,
    private readonly knownSentences?: Map<string, Sentence>,
  ) {
    this.has = termSetOf(text)
  }

  /** The sentences that have any of the terms, each with those that it has. */
  sharing(terms: Iterable<string>): Map<Sentence, string[]> {
    this.byTerm ??= indexByTerm(sentencesOf(this.text, this.knownSentences))
    const shared = new Map<Sentence, string[]>()
    for (const term of terms) for (const sentence of this.byTerm.get(term) ?? []) addTo(shared, sentence, term)
    return shared
  }
}

function indexByTerm(sentences: readonly Sentence[]): Map<string, Sentence[]> {
  const byTerm = new Map<string, Sentence[]>()
  for (const sentence of sentences) for (const term of sentence.has) addTo(byTerm, term, sentence)
  return byTerm
}

function addTo<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const group = groups.get(key)
  if (group) group.push(value)
  else groups.set(key, [value])
}

/** Enough for several of the largest contexts. A strategy may write a new text for every probe. */
const MOST_CHARACTERS_KEPT = 8_000_000

/** Reads each text once, however many contexts have it. */
export function blockReader(): (text: string) => Block {
  const known = new Map<string, Block>()
  const sentences = new Map<string, Sentence>()
  let characters = 0
  return (text) => {
    let block = known.get(text)
    if (block) return block
    characters += text.length
    if (characters > MOST_CHARACTERS_KEPT) {
      known.clear()
      sentences.clear()
      characters = text.length
    }
    block = new Block(text, sentences)
    known.set(text, block)
    return block
  }
}
