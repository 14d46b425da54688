/** Hands out the indices of scores from the highest down, the later of two equals first, without sorting them all. */
export class BestFirst {
  private heap = new Int32Array(0)
  private scores: Float64Array = new Float64Array(0)
  private size = 0

  /** Starts again with the indices from `start` on. */
  reset(scores: Float64Array, start: number): void {
    this.scores = scores
    this.size = scores.length - start
    if (this.size > this.heap.length) this.heap = new Int32Array(this.size * 2)
    for (let place = 0; place < this.size; place++) this.heap[place] = scores.length - 1 - place
    for (let place = (this.size >> 1) - 1; place >= 0; place--) this.sink(this.heap[place] ?? 0, place)
  }

  next(): number | undefined {
    if (this.size === 0) return undefined
    const best = this.heap[0]
    this.sink(this.heap[--this.size] ?? 0, 0)
    return best
  }

  private sink(index: number, from: number): void {
    const { heap, size } = this
    let place = from
    for (let child = 2 * place + 1; child < size; child = 2 * place + 1) {
      if (child + 1 < size && this.beats(heap[child + 1] ?? 0, heap[child] ?? 0)) child++
      const better = heap[child] ?? 0
      if (!this.beats(better, index)) break
      heap[place] = better
      place = child
    }
    heap[place] = index
  }

  private beats(a: number, b: number): boolean {
    const lead = (this.scores[a] ?? 0) - (this.scores[b] ?? 0)
    return lead > 0 || (lead === 0 && a > b)
  }
}
