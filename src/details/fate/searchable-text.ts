import { addToGroup, memoize, memoizeWeakly, unique } from '../../support/collections.js'
import { type Corpus, oncePerPiece, type Piece } from '../../text/corpus.js'
import { bestOf, type Match } from './match.js'
import type { Sentence } from './sentences.js'
import { spacedWords, termsOfWord } from './terms.js'
import type { Wording } from './wording.js'

/** One way for a context to say a claim. */
export interface Search {
  /** A text with less than the `least` share of its weight cannot say the claim, and is not read. */
  sought: Wording
  least: number
  /** Texts that have more of it are read first. */
  subject?: Wording
  match(text: SearchableText): Match
}

/** Of a long context, only the texts that have most of a claim are read. */
const TEXTS_READ = 12

/** A block of a context. Most have nothing to do with a claim, so they are parted into sentences only on demand. */
export class SearchableText {
  private parsed?: { terms: string[]; starts: Map<Sentence, number>; byTerm: Map<string, Sentence[]> }
  /** Its place in the context that is being searched, if it is in that. */
  place = -1

  constructor(private readonly sentences: () => readonly Sentence[]) {}

  /** The sentences that have any of the terms. */
  sharing(terms: readonly string[]): Sentence[] {
    return unique(terms.flatMap((term) => this.read().byTerm.get(term) ?? []))
  }

  /** The terms within `reach` of a place in a sentence. It runs on into the neighbours, so layout plays no part. */
  around(sentence: Sentence, place: number, reach: number): string[] {
    const { terms, starts } = this.read()
    const at = (starts.get(sentence) ?? 0) + place
    return terms.slice(Math.max(0, at - reach), at + reach + 1)
  }

  private read(): NonNullable<SearchableText['parsed']> {
    if (this.parsed) return this.parsed
    this.parsed = { terms: [], starts: new Map(), byTerm: new Map() }
    for (const sentence of this.sentences()) {
      this.parsed.starts.set(sentence, this.parsed.terms.length)
      this.parsed.terms.push(...sentence.terms)
      for (const term of sentence.has) addToGroup(this.parsed.byTerm, term, sentence)
    }
    return this.parsed
  }
}

/**
 * Knows which texts of a session have each term, so that a claim is weighed against a whole context by looking up its
 * own few terms. One context is open at a time.
 */
export class ContextIndex {
  private texts: readonly SearchableText[] = []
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

  /** The best match. `anyway` reads the one text that comes closest, however little it has. */
  search({ sought, least, subject, match }: Search, anyway = false): Match {
    const shares = this.shares(sought)
    const able = this.texts.filter(({ place }) => anyway || (shares[place] ?? 0) >= least)
    const ofSubject = subject && able.length > 1 ? this.shares(subject) : []
    const promise = ({ place }: SearchableText): number => (shares[place] ?? 0) + (ofSubject[place] ?? 0)
    const matches: Match[] = []
    for (const text of able.sort((a, b) => promise(b) - promise(a)).slice(0, anyway ? 1 : TEXTS_READ)) {
      matches.push(match(text))
      if (matches.at(-1)?.fate === 'kept') break
    }
    return bestOf(matches)
  }

  /** The share of the wording's weight that each text has, by its place. */
  private shares({ terms, rarity, weight }: Wording): number[] {
    const found = new Array<number>(this.texts.length).fill(0)
    for (const term of terms) {
      const share = rarity(term) / weight
      for (const { place } of this.holdersOf(term)) if (place >= 0) found[place] = (found[place] ?? 0) + share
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
