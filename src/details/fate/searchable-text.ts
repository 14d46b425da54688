import { addToGroup, memoize, memoizeWeakly, unique } from '../../support/collections.js'
import { type Corpus, oncePerPiece, type Piece } from '../../text/corpus.js'
import type { Sentence } from './sentences.js'
import { spacedWords, termsOfWord } from './terms.js'
import type { Wording } from './wording.js'

/** A block of a context. Most have nothing to do with a claim, so they are parted into sentences only on demand. */
export class SearchableText {
  private byTerm?: Map<string, Sentence[]>
  /** Its place in the context that is being searched, if it is in that. */
  place = -1

  constructor(private readonly sentences: () => readonly Sentence[]) {}

  /** The sentences that have any of the terms, each with how many of them. */
  sharing(terms: Iterable<string>): Map<Sentence, number> {
    this.byTerm ??= indexByTerm(this.sentences())
    const shared = new Map<Sentence, number>()
    for (const term of terms)
      for (const sentence of this.byTerm.get(term) ?? []) shared.set(sentence, (shared.get(sentence) ?? 0) + 1)
    return shared
  }
}

function indexByTerm(sentences: readonly Sentence[]): Map<string, Sentence[]> {
  const byTerm = new Map<string, Sentence[]>()
  for (const sentence of sentences) for (const term of sentence.has) addToGroup(byTerm, term, sentence)
  return byTerm
}

/**
 * Knows which texts of a session have each term, so that a claim is weighed against a whole context by looking up its
 * own few terms. One context is open at a time, and the figures are by the place of its `texts`.
 */
export class ContextIndex {
  texts: readonly SearchableText[] = []
  private readonly holdersOf = memoize((_term: string): SearchableText[] => [])

  constructor(
    private readonly corpus: Corpus,
    private readonly read: (text: string) => Sentence[],
  ) {}

  open(blocks: readonly string[]): this {
    const texts = this.textsOf(this.corpus.listOf(blocks))
    if (texts === this.texts) return this
    for (const text of this.texts) text.place = -1
    texts.forEach((text, place) => {
      text.place = place
    })
    this.texts = texts
    return this
  }

  /** The share of the wording's weight that each text has. */
  shares({ terms, rarity, weight }: Wording): number[] {
    return this.weigh(terms, rarity).map((found) => found && found / weight)
  }

  /** How many of the terms each text has. */
  counts(terms: readonly string[]): number[] {
    return this.weigh(terms, () => 1)
  }

  private weigh(terms: readonly string[], weightOf: (term: string) => number): number[] {
    const found = new Array<number>(this.texts.length).fill(0)
    for (const term of terms) {
      const weight = weightOf(term)
      for (const { place } of this.holdersOf(term)) if (place >= 0) found[place] = (found[place] ?? 0) + weight
    }
    return found
  }

  private readonly textsOf = memoizeWeakly((pieces: readonly Piece[]) => unique(pieces).map(this.textOf))

  private readonly textOf = oncePerPiece((piece): SearchableText => {
    const text = new SearchableText(() => this.read(piece.text))
    for (const line of piece.lines)
      for (const holders of this.holdersOfLine(line)) if (holders.at(-1) !== text) holders.push(text)
    return text
  })

  private readonly holdersOfLine = oncePerPiece(({ text }) => {
    const all: SearchableText[][] = []
    for (const word of spacedWords(text)) for (const holders of this.holdersOfWord(word)) all.push(holders)
    return all
  })

  private readonly holdersOfWord = memoize((word: string) => termsOfWord(word).map(this.holdersOf))
}
