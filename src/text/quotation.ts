import { normalise } from './normalise.js'

const ELLIPSIS = /\[?(?:…|\.{3})\]?/

/**
 * Whether a text has a quotation's words, whole and in order. Case, spacing and punctuation play no part, since models
 * tidy them, and an ellipsis stands for any words. A quotation with no words stands nowhere.
 */
export function quotationStandsIn(quotation: string, text: string): boolean {
  const pieces = quotation.split(ELLIPSIS).map(normalise).filter(Boolean)
  const words = normalise(text)
  let from = 0
  for (const piece of pieces) {
    const at = words.indexOf(piece, from)
    if (at < 0) return false
    // The space that ends one piece may start the next.
    from = at + piece.length - 1
  }
  return pieces.length > 0
}
