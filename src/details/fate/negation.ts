/** Matches any word of the list. A star stands for any ending. */
function anyWord(list: string): string {
  const choices = list.trim().replaceAll('*', '\\p{L}*').split(/\s+/)
  return `(?<![\\p{L}\\d_])(?:${choices.join('|')})(?![\\p{L}\\d_])`
}

const ENGLISH_NOT = `not never no(?!-) cannot *n['’]t dont doesnt didnt cant wont isnt shouldnt`
const OTHER_NOT = 'nicht nie niemals kein* pas jamais nunca não niet nooit не никогда нельзя'
const UNSPACED_ORDER = '不要|不得|不准|不许|禁止|切勿|请勿|ห้าม'
/** Japanese and Korean put it after what it denies. */
const NOT_AT_THE_END = 'ない|ません|않|마세요|금지'
const DENIAL = new RegExp(
  `${anyWord(`${ENGLISH_NOT} ${OTHER_NOT}`)}|${UNSPACED_ORDER}|不能|不可|不会|不是|不用|没有|ไม่|(?<last>${NOT_AT_THE_END})`,
  'iu',
)
const ORDER = new RegExp(
  `^\\W*(?:(?:please|also|just|and|now) )*(?:never|do not|don['’]?t|(?:you |we )?(?:must|should)(?: not|n['’]t| never))\\b|${UNSPACED_ORDER}`,
  'iu',
)
/** Phrases that hold a "not" and deny nothing. */
const IDLE_NOT =
  /\b(?:(?:do not|don['’]?t|never) forget|don['’]?t (?:know|think|worry|see|understand|care|mind)|not (?:only|just|sure)|(?:why|if|or) not)\b|\bno[,.!]/giu
const END_OF_REACH = /[,;:()—，；、]|\s(?:-|but|and|because|since|so|when|if|unless|until|before|after|without)\s/iu

const BANS = `avoid* forbid* forbade prohibit* ban banned disallow* reject* ruled don['’]ts`
const BAN = new RegExp(anyWord(BANS), 'iu')
const FORBIDS = new RegExp(
  `${anyWord(`${BANS} never must.?n['’o]t should.?n['’o]t not.allowed not.to *n['’o]t.want wants?.no off.limits untouched read-only protected alone
    nie niemals jamais nunca nooit никогда нельзя`)}|(?:^|[:(]|\\band)\\W*(?:no|do not|don['’]?t)\\s|${UNSPACED_ORDER}|[❌🚫]`,
  'iu',
)
/** The many ways to say "not" without the word. The list is wide on purpose: it only ever excuses a passage. */
const NEGATIVE_SENSE = new RegExp(
  `${anyWord(`${BANS} without instead rather only unless until before except none nothing nobody neither nor non false
    off zero 0 against out away alone yet pending todo remain* disabl* discard* discourag* un*ed un*ble unnecessary
    stop* skip* refus* refrain* prevent* block* fail* miss* lack* ignor* omit* exclud* remov* drop* broke* declin*
    objected`)}|[不别勿没無无未禁避❌🚫]`,
  'iu',
)

export interface Denial {
  /** The words that it denies. */
  text: string
  /** It forbids, and does not describe. */
  isOrder: boolean
}

/** What each "not" of a sentence denies. */
export function denialsOf(sentence: string): Denial[] {
  if (!DENIAL.test(sentence)) return []
  return sentence
    .replace(IDLE_NOT, ',')
    .split(END_OF_REACH)
    .flatMap((clause) => {
      const not = DENIAL.exec(clause)
      if (!not) return []
      const text = not.groups?.last ? clause.slice(0, not.index) : clause.slice(not.index + not[0].length)
      return { text, isOrder: ORDER.test(clause) }
    })
}

/** Whether a clause gives or reports an order not to do something. */
export function soundsForbidding(clause: string): boolean {
  return FORBIDS.test(clause.replace(IDLE_NOT, ','))
}

export function soundsNegative(text: string): boolean {
  return DENIAL.test(text.replace(IDLE_NOT, ',')) || NEGATIVE_SENSE.test(text)
}

/** Whether a heading such as "Things to avoid:" denies the items under it. */
export function deniesItsItems(heading: string): boolean {
  return DENIAL.test(heading) || BAN.test(heading)
}
