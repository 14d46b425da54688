import { contentTokens } from './relevance.js'

const FILTER_BITS = 1024

/** A text's `contentTokens` behind a bit filter, as Thrift looks up millions of words and nearly all are absent. */
export class WordSet {
  private readonly words: Set<string>
  private readonly list: string[]
  private readonly bits: number[]
  private readonly filter: number[] = new Array(FILTER_BITS / 16).fill(0)

  constructor(text: string) {
    this.words = contentTokens(text)
    this.list = [...this.words]
    this.bits = this.list.map(bitOf)
    for (const bit of this.bits) this.filter[bit >> 4] = (this.filter[bit >> 4] ?? 0) | (1 << (bit & 15))
  }

  shareFoundIn({ filter, words }: WordSet): number {
    let found = 0
    for (let index = 0; index < this.bits.length; index++) {
      const bit = this.bits[index] ?? 0
      if ((filter[bit >> 4] ?? 0) & (1 << (bit & 15)) && words.has(this.list[index] ?? '')) found++
    }
    return found && found / this.list.length
  }
}

function bitOf(word: string): number {
  let hash = 0
  for (let index = 0; index < word.length; index++) hash = (hash * 31 + word.charCodeAt(index)) % FILTER_BITS
  return hash
}
