/** Room for one number a passage, reused from query to query. */
export class Scratch {
  private values = new Float64Array(0)

  zeros(length: number): Float64Array {
    if (length > this.values.length) this.values = new Float64Array(length * 2)
    return this.values.subarray(0, length).fill(0)
  }
}
