// The only wording that decides what matters: how people give a standing instruction, and how they take one back.
import { contentWords } from '../text/words.js'

/** Any of the phrases, which are regular expressions in which `'` may also be curly or left out. */
function phrases(before: string, ...list: string[]): RegExp {
  return new RegExp(`${before}(?:${list.join('|').replaceAll("'", "['’]?")})\\b`, 'i')
}

const ANYWHERE = '\\b'
const OPENING = '^(?:(?:ok(?:ay)?|oh|so|and|but|also|now|then|btw|yes|yeah|please|important|remember)[\\s,.!:—-]+){0,4}'
/** At the start of a clause, a bare verb is an order. */
const CLAUSE = '(?:^|[,;:(—] ?| - |\\b(?:please|and|but|so|also|just) )'
const VERB =
  '(?:add|ask|call|change|check|commit|create|delete|deploy|edit|keep|log|make|merge|modify|push|put|run|send|sign|squash|touch|update|use|work|write)'
/** After "always" or "never", these words make a story of it: "never paid", "always does". */
const NO_STORY =
  '(?! (?:\\w*[^e ]ed|\\w+ing(?<!bring| ping)|\\w+[^su ]s|been|will|would|was|were|is|had|did|the|an?|so|see|seen|done|got|made|found|paid|said|wrote|thought|mind)\\b)'

/** These say in so many words that they have no end. */
const LASTING = [
  phrases(CLAUSE, `(?:always|never)${NO_STORY},? \\S+`, 'only ever', '(?:whenever|every time|each time) you'),
  phrases(
    ANYWHERE,
    'from (?:now|here) on|going forward|at all times|under (?:no|any) circumstances|whatever (?:you do|happens)',
    'for the rest of (?:this|the|our) (?:session|conversation|project)|(?:hard|house|ground|new|one|it a|as a) rule|insists? that|^rules?(?=:)',
    "must(?: not|n't| never| always)|(?:is|are)(?: not| never|n't) (?:allowed|permitted)|(?:is|are) (?:forbidden|banned|off.limits)",
    `(?:(?<!(?:this|that|it|which) )should|you to|^we) (?:always|never)${NO_STORY}`,
  ),
  phrases(
    OPENING,
    'nunca|siempre|sempre|jamás|toujours|niemals|ne \\S+ jamais|\\S+ (?:niemals|immer|siempre|toujours)',
  ),
  /(?:絶対|必ず|常に|今後).*(?:ください|こと。|ないで)|絶対です|禁止|厳禁|ないでください/,
  /(?:^|[，。请])(?:不要|永远|务必|千万|始终)|^(?:никогда|всегда) /i,
  /(?:항상|절대|반드시|앞으로).*(?:줘|세요|[해하]라|것|[야안] ?[해돼])[.!]?$|지 ?(?:마(?:세요|라)?|말아 ?(?:줘|주세요))[.!]?$|금지/,
]
/** Bans, duties and habits, which last unless they are tied to the matter in hand. */
const GENERAL = [
  phrases(
    CLAUSE,
    "(?:do not|don't)(?! (?:know|think|see|worry|care|get|understand|remember|forget|bother|mind|have|want|need|like|seem|work|tell me|we|you|they|I)\\b)",
    `avoid|stop \\w+ing|only ${VERB}|${VERB} only|(?:be sure|try) not to|hands off|(?:stay|keep) (?:out of|away from)`,
    'leave .{2,60} (?:alone|untouched|unchanged)',
    `(?:remember to|get my|${VERB}) (?:.{1,80} )?(?:(?:before|after) (?:every|each|any|you ${VERB}|\\w+ing an?)|(?:every|each) (?:commit|PR|change|reply)|unless I|until I)`,
  ),
  phrases(
    OPENING,
    "I (?:don't|do not) want (?:you|any)|I want (?:every|each)|let's not \\w+ any|(?:for|in) this (?:project|repo)(?=,)|I'd rather you|I (?:always )?prefer|prefer|stick (?:to|with)|keep in mind|(?:before|when) you (?!start|continue|are|get|have|finish)\\w+[^,]{0,60}(?=, )",
    '(?:ask|check with|tell)(?: me)? (?:first|before)|keep (?:all|every)|keep (?:\\S+ ){1,4}(?:under|below|short|small|brief)',
    '(?:answer|reply|respond|write)(?: \\S+){0,4} in (?:\\w+(?:ish|ese)|French|German|Dutch|Italian|Korean|Russian)',
    '(?:we )?use (?:\\S+ ){0,4}\\S+(?:,? (?:and )?(?:not|never)| for(?! (?:the|this|that|it|now|an?|my|our)\\b))',
    '(?:make sure )?(?:all|every|any|each|nothing|everything)(?: \\S+){0,5} (?:must|should|(?:has|have) to|needs?|go(?:es)? (?:through|to))(?! pass)',
    '(?!(?:the|these|those|users)\\b)(?:\\w+ ){0,2}\\w+[^su\\W]s (?:should be|go (?:in|next to))|make sure (?:every|each)|make no',
    'no (?:new \\w+|(?!errors|worries|thanks|changes|issues|problems|results)(?:\\S+ )?\\w+s(?=\\W*$)|\\S+(?: \\S+){0,3} (?:without|please|ever))',
  ),
  phrases(
    ANYWHERE,
    "(?:make sure|important that) you (?:don't|do not|never|always)|we (?:don't|do not) allow",
    '(?<=: )no (?!errors?|luck|output|change|idea)\\w+',
    `you (?:can't|cannot|shouldn't|should not|may not) ${VERB}|(?:has|have) to stay|without asking|(?:ask|asking) me (?:first|before)`,
    '(?<!\\bI (?:\\w+ )?)must(?! (?:have|be (?:an?|the|some\\w*|why|wrong|slow|broken|\\w+ing))\\b)',
  ),
]
const FOR_NOW = phrases(
  ANYWHERE,
  'yet|today|for now|right now|this time|for the moment',
  "(?:don't|do not) \\w+(?:(?: it| this| that| them)(?= *(?:$|[,.!;]|to me))| anything(?= *(?:$|[,.!;]))|(?=\\W*$))",
)
/** A question, somebody else's words, or a story whose later clauses share its subject: "I looked and never slept". */
const NO_ORDER = [
  /^(?!(?:can|could|would|will) you ).*[?？]\W*$|^(?:what|why|how|is|are|does|did) /i,
  phrases(ANYWHERE, '(?:he|she|they|it|error|warning|message|output) (?:also )?(?:said|says|reads|prints)'),
  phrases(ANYWHERE, '(?:got|get|getting|see|seeing) (?:\\S+ ){0,3}(?:warning|error|message)s?(?: \\S+){0,4}(?=: )'),
  phrases(OPENING, "(?:I|we|it|they|he|she) (?!want|need|must)[^,;:]{1,200} (?:and|but) (?:never|always|don't)"),
]
const QUOTED = /"[^"]{12,}"|“[^”]{12,}”/g
/** A longer sentence is a step of a task, unless it says that it lasts. */
const LONGEST_GENERAL = 180
const OVER_RULES = /^(?:\S+ ){0,4}(?:rules|constraints|conventions|guidelines|preferences)(?: \S+){0,4}:?$/i

/** Whether a sentence says that it holds from now on. */
export function isLasting(sentence: string): boolean {
  return isOrder(sentence, LASTING)
}

/** Whether a sentence that the user typed is a standing instruction. */
export function isInstruction(sentence: string): boolean {
  return (
    isLasting(sentence) || (sentence.length <= LONGEST_GENERAL && isOrder(sentence, GENERAL) && !FOR_NOW.test(sentence))
  )
}

/** Whether a heading, or a line that ends in a colon, introduces a list of standing instructions. */
export function isOverRules(introduction: string): boolean {
  return OVER_RULES.test(introduction)
}

function isOrder(sentence: string, cues: readonly RegExp[]): boolean {
  const own = sentence.replace(QUOTED, '""')
  return cues.some((cue) => cue.test(own)) && !NO_ORDER.some((cue) => cue.test(own)) && !releases(own)
}

/** Takes something back, though it may not name it. */
const TAKES_BACK = phrases(
  ANYWHERE,
  "(?<!n't |not |never )(?:forget|ignore|disregard|scrap|scratch|drop) (?:(?:it|that)(?= *(?:$|[,.;!—-]))|about|what I|(?:the|my|that) (?:\\S+ ){0,4}(?:rule|instruction))",
  'never ?mind|no longer (?:appl\\w+|holds)|I take (?:it |that )?back|changed my mind|change of plans?|on second thoughts?',
)
const TAKES_BACK_ELSEWHERE = /撤回|取り消|やっぱり|취소|철회/
const RELEASE = phrases(ANYWHERE, "(?:don't|do not|no longer) (?:need|have) to|no need to|you can stop")
const PERMISSION = phrases(
  ANYWHERE,
  "you (?:can|may)(?!'t| not| only| never)|feel free to|(?:is|are|it's|you're) (?:now )?(?:fine|ok(?:ay)?|allowed)",
)
const CHANGE = /\b(?:actually|instead|after all|any ?more|no longer)\b/i
const RETRACTION =
  /^(?:(?:actually|no|wait)\W+)?(?:never ?mind|(?:scratch|forget|ignore|cancel) that)(?= *(?:$|[,.;!—-]))/i
const FORBIDS = /\b(?:never|not|don['’]?t|no|avoid|stop|without|alone|only|ask)\b/i
/** Words that give or take back an order, and say nothing of what it is about. */
const ORDERING = new Set(
  contentWords(`never always please actually forget ignore disregard scrap scratch drop said told rule instruction fine ok
    okay allowed may go ahead longer anymore earlier use need still feel free later remind remember apply touch`),
)

/** Whether these words take back something that the user said before, whatever it was. */
export function takesBack(text: string): boolean {
  return TAKES_BACK.test(text) || TAKES_BACK_ELSEWHERE.test(text)
}

/** Whether these words may overrule an earlier rule on the same subject. */
export function mayOverrule(text: string): boolean {
  return RELEASE.test(text) || PERMISSION.test(text) || CHANGE.test(text)
}

/** Whether a message takes back the one before it, without naming it. */
export function retractsLast(message: string): boolean {
  return RETRACTION.test(message)
}

/** Whether the words surely lift the rule: they name most of it, or its main word and nothing else. */
export function lifts(words: string, rule: string): boolean {
  if (/[?？]$/.test(words) || !(releases(words) || (PERMISSION.test(words) && FORBIDS.test(rule)))) return false
  const [named, subject] = [subjectOf(words), subjectOf(rule)]
  const shared = subject.filter((word) => named.includes(word)).length
  if (shared === 0) return false
  if (shared < named.length) return shared >= 2 && shared >= 0.75 * subject.length
  return 2 * shared >= subject.length && (shared > 1 || named[0] === subject[0])
}

function releases(text: string): boolean {
  return TAKES_BACK.test(text) || RELEASE.test(text)
}

/** The stems of the words that say what a statement is about. */
export function subjectOf(text: string): string[] {
  return [...new Set(contentWords(text))].filter((word) => !ORDERING.has(word))
}
