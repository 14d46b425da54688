import { excerptAround, plainText } from '../../text/plain-text.js'

/** Recorded text for the page: shortened, and with its control characters shown. */
export function excerpt(text: string, length: number, answers?: readonly string[]): string {
  return plainText(excerptAround(text, length, answers))
}
