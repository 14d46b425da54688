/** JSON that cannot end the script element that holds it. */
export function scriptJson(value: unknown): string {
  return JSON.stringify(value).replaceAll('<', '\\u003c')
}

/** Holds each text once, and counts the bytes that the page's data has come to. */
export class TextPool {
  readonly texts: string[] = []
  bytes = 0
  private readonly places = new Map<string, number>()

  placeOf(text: string): number | undefined {
    return this.places.get(text)
  }

  add(text: string): number {
    let place = this.places.get(text)
    if (place === undefined) {
      place = this.texts.push(text) - 1
      this.places.set(text, place)
      this.bytes += bytesOf(text)
    }
    return place
  }

  /** Keeps what `build` returns, and the texts that it adds, only if all stays within `limit` bytes. */
  within<T>(limit: number, build: () => T): T | undefined {
    const [count, bytes] = [this.texts.length, this.bytes]
    const built = build()
    this.bytes += bytesOf(built)
    if (this.bytes <= limit) return built
    for (const text of this.texts.splice(count)) this.places.delete(text)
    this.bytes = bytes
    return undefined
  }
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(scriptJson(value)) + ','.length
}
