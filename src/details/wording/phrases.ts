// Builders for the patterns in cues.ts. A phrase is a regular expression, in which `'` may also be curly or left out.

const INTERJECTION =
  '(?:ok(?:ay)?|alright|oh|ah|hm+|so|and|but|also|now|then|well|btw|good|great|cool|perfect|yes|yeah|yep|please)'

/** Any of the phrases, as whole words. */
export function anyOf(...phrases: string[]): RegExp {
  return pattern('\\b', phrases)
}

/** One of the phrases at the start of a sentence, interjections aside. */
export function opening(...phrases: string[]): RegExp {
  return pattern(`^(?:${INTERJECTION}[\\s,.!:—-]+){0,4}`, phrases)
}

/** One of the phrases at the start of any clause, where a bare verb is an order. */
export function clauseOpening(...phrases: string[]): RegExp {
  return pattern('(?:^|[,;:(—] ?| - |\\b(?:please|and|but|so|also|just) )', phrases)
}

/** Whatever any of the patterns matches. */
export function either(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'i')
}

function pattern(before: string, phrases: readonly string[]): RegExp {
  return new RegExp(`${before}(?:${phrases.join('|').replaceAll("'", "['’]?")})\\b`, 'i')
}
