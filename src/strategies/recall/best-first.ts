/** Most budgets are full before so many passages have been tried. Each further batch is four times the last. */
const FIRST_BATCH = 192
const SAMPLE_SIZE = 64

/** Hands out the indices of scores from the highest down, the later of two equals first, without sorting them all. */
export class BestFirst {
  private heap = new Int32Array(0)
  private scores: Float64Array = new Float64Array(0)
  private size = 0
  private start = 0
  /** The indices that score no more than this are not in the heap yet. */
  private floor = -Infinity
  private batch = FIRST_BATCH

  /** Starts again with the indices from `start` on. */
  reset(scores: Float64Array, start: number): void {
    this.scores = scores
    this.start = start
    if (scores.length > this.heap.length) this.heap = new Int32Array(scores.length * 2)
    this.floor = Infinity
    this.batch = FIRST_BATCH
    this.size = 0
  }

  next(): number | undefined {
    for (; this.size === 0 && this.floor > -Infinity; this.batch *= 4) {
      const upTo = this.floor
      this.floor = floorOfBest(this.batch, this.scores, this.start)
      this.load(this.floor, upTo)
    }
    if (this.size === 0) return undefined
    const best = this.heap[0]
    this.sink(this.heap[--this.size] ?? 0, 0)
    return best
  }

  private load(above: number, upTo: number): void {
    const { scores, heap, start } = this
    let size = 0
    for (let index = scores.length - 1; index >= start; index--) {
      const score = scores[index] ?? 0
      if (score > above && score <= upTo) heap[size++] = index
    }
    this.size = size
    for (let place = (size >> 1) - 1; place >= 0; place--) this.sink(heap[place] ?? 0, place)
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

/** A score that about `batch` indices pass, judged from a sample. It changes the speed, never the order. */
function floorOfBest(batch: number, scores: Float64Array, start: number): number {
  const count = scores.length - start
  if (count <= 2 * batch) return -Infinity
  const step = count / SAMPLE_SIZE
  const sample = new Float64Array(SAMPLE_SIZE)
  for (let place = 0; place < SAMPLE_SIZE; place++) sample[place] = scores[start + Math.floor(place * step)] ?? 0
  return sample.sort().at(-1 - Math.ceil(batch / step)) ?? -Infinity
}
