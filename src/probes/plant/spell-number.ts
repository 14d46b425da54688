const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')

/** A whole number in English words. */
export function spellNumber(number: number): string {
  if (number < 20) return SMALL[number] ?? ''
  const unit = number < 100 ? 10 : number < 1000 ? 100 : 1000
  const count = Math.floor(number / unit)
  const head = unit === 10 ? TENS[count - 2] : `${spellNumber(count)} ${unit === 100 ? 'hundred' : 'thousand'}`
  return number % unit === 0 ? `${head}` : `${head} ${spellNumber(number % unit)}`
}
