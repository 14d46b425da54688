import type { DetailKind } from './detail.js'
import type { Sentence } from './passages.js'

/** The first pattern that a passage matches names its kind. Any other passage is a fact. */
export type Kinds = readonly (readonly [DetailKind, RegExp])[]

const REJECTED =
  /\b(?:did(?:n['’]?t| not) (?:work|help)|ruled out|decided against|abandon(?:ed)?|not an option|overkill)\b|見送|却下/i

export const USERS_KINDS: Kinds = [
  [
    'open-task',
    /\b(?:remind me to|(?:we|you|I) still (?:need|have) to|to-?do:|(?:don['’]?t forget|^remember) to)|^later,|後で|あとで|나중에/i,
  ],
  ['rejected', REJECTED],
  [
    'decision',
    /\b(?:let['’]?s|(?:can|could) (?:you|we)|please|instead|should|go with|decided|(?:I|we)(?: want|['’]d|['’]ll))\b|^(?:add|make|use|move|change|rename|remove|fix|write|create|implement|update)\b|にします|ください/i,
  ],
]

export const AGENTS_KINDS: Kinds = [
  ['rejected', REJECTED],
  [
    'done',
    /^(?:done\b|(?:I(?:['’]ve| have)? )?(?:added|removed|fixed|created|updated|changed|moved|replaced|implemented|committed|pushed|merged|rebased|opened|deployed)\b)|\b(?:is|are) (?:finished|complete|fixed)\b|\bPR created|完了/i,
  ],
  ['decision', /\b(?:decided|chose|go(?:ing)? with|instead of|rather than)\b/i],
]

export const PLANS_KINDS: Kinds = [['decision', /./]]

export function kindOf(sentences: readonly Sentence[], kinds: Kinds): DetailKind {
  return kinds.find(([, cue]) => sentences.some(({ text }) => cue.test(text)))?.[0] ?? 'fact'
}
