const SATURATION = 1.2
const LENGTH_DISCOUNT = 0.5

/** An inverted index that scores by BM25. Documents are numbered from 0, and only the newest one can grow. */
export class TermIndex {
  /** For each term, pairs of a document and how often the term stands in it. */
  private readonly postings = new Map<string, number[]>()
  private readonly lengths: number[] = []
  private totalLength = 0

  /** Returns how novel the terms are: each counts 1 if no other document holds it, a half if one does, and so on. */
  add(document: number, terms: readonly string[]): number {
    this.lengths[document] = (this.lengths[document] ?? 0) + terms.length
    this.totalLength += terms.length
    let novelty = 0
    for (const term of terms) {
      const list = this.postings.get(term)
      if (list && list[list.length - 2] === document) {
        list[list.length - 1] = (list[list.length - 1] ?? 0) + 1
        continue
      }
      novelty += 1 / (1 + (list?.length ?? 0) / 2)
      if (list) list.push(document, 1)
      else this.postings.set(term, [document, 1])
    }
    return novelty
  }

  /** How many documents hold the term. */
  holders(term: string): number {
    return (this.postings.get(term)?.length ?? 0) / 2
  }

  /** Adds to `scores` what each document from `start` on scores for the weighted terms, as far as it has room. */
  score(query: ReadonlyMap<string, number>, scores: Float64Array, start = 0): void {
    const { lengths } = this
    const base = SATURATION * (1 - LENGTH_DISCOUNT)
    const perTerm = (SATURATION * LENGTH_DISCOUNT * lengths.length) / this.totalLength
    for (const [term, weight] of query) {
      const list = this.postings.get(term)
      if (!list) continue
      const holders = list.length / 2
      const worth = weight * Math.log(1 + (lengths.length - holders + 0.5) / (holders + 0.5))
      for (let at = 0; at < list.length; at += 2) {
        const document = list[at] ?? 0
        if (document < start || document >= scores.length) continue
        const count = list[at + 1] ?? 0
        const gain = (worth * count) / (count + base + perTerm * (lengths[document] ?? 0))
        scores[document] = (scores[document] ?? 0) + gain
      }
    }
  }
}
