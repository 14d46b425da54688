// The ways in which a reply may write a value and still mean it.
import { normalise } from '../../text/normalise.js'
import { withSignsInWords } from './bounds.js'

const GROUPED_DIGITS = /(?<![\w./-])-?\d{1,3}(?:(?:[ \u00a0\u2007\u2009\u202f'’_]|\{,\})\d{3})+(?!\d)/g
const EMPHASIS = /(?<![\p{L}\p{N}_])(_{1,3})(?=[^\s_])(.{1,200}?)(?<=[^\s_])\1(?![\p{L}\p{N}_])/gu
const DECIMAL = /(?<= -?)(\d+)\.(\d*?)(0+)(?= )/g
const NAMES_A_VERSION = /\b(?:versions?|releases?|tags?|sections?|chapters?|v\d)/i
const NAMES_AN_AMOUNT =
  /[\p{Sc}%]|\b(?:much|price|costs?|amount|rate|ratio|total|fee|dollars|euros|usd|eur|seconds)\b/iu

export type Spell = (text: string) => string

/**
 * Gives a text normalised, and with what people attach or not as they please set apart or left out: a unit, a version's
 * "v", a Korean particle, emphasis, the marks between thousands, zeros at the end of a decimal.
 */
export function speller(question: string, answers: readonly string[], reply: string): Spell {
  const about = [question, ...answers, reply].join(' ')
  const [isVersion, isAmount] = [NAMES_A_VERSION.test(about), NAMES_AN_AMOUNT.test(about)]
  const underscoresCount = answers.some((answer) => /\b_|_\b/.test(answer))

  const withoutZeros = (number: string, whole: string, fraction: string, zeros: string): string => {
    // "1.000" may be a thousand, and Python 3.10 is not 3.1.
    const mayBeThousands = !fraction && zeros.length === 3
    const mayBeVersion = isVersion || (!isAmount && /^[1-9]\.[12]0$/.test(number))
    if (mayBeThousands || (fraction && mayBeVersion)) return number
    return fraction ? `${whole}.${fraction}` : whole
  }

  return (text) => {
    const unescaped = withSignsInWords(text.replaceAll('\\_', '_'))
    const plain = (underscoresCount ? unescaped : unescaped.replace(EMPHASIS, '$2'))
      .replace(GROUPED_DIGITS, (number) => number.replace(/(?!^-)\D/g, ''))
      .replace(/(?<![^\s(\p{Sc}*])\.(?=\d)/gu, '0.')
    return normalise(plain)
      .replace(/(?<= -?[\d.]+)(?=\p{L}{1,3} )/gu, ' ')
      .replace(/ v(?=\d+\.\d)/g, ' ')
      .replace(DECIMAL, withoutZeros)
      .replace(/(?<=\p{sc=Hangul})(?=\S)|(?<=\S)(?=\p{sc=Hangul})/gu, ' ')
  }
}
