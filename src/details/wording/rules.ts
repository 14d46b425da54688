import { anyOf, clauseOpening, either, opening } from './phrases.js'
import { wordCount } from './substance.js'
import { NO_NOUN, ORDER_VERBS, USER } from './user-cues.js'

/** After "always" or "never", these words make a story of it and not an order: "never paid", "always does". */
const NO_ORDER =
  '(?! (?:\\w*[^e ]ed|\\w+ing(?<!bring| ring| ping)|\\w+[^su ]s|been|will|would|was|were|is|had|did|the|an?|so|' +
  'see|hear|reproduce|seen|done|got|made|paid|lost|said|thought|knew|heard|saw|wrote|ran|went|mind|good|great|nice|here|there|up)\\b)'
const PLACE = '(?:repo(?:sitory)?|project|code ?base|session|conversation|chat|team|company)'
const OCCASION = '(?:commit|PR|pull request|change|edit|reply|answer|response|release|step|task)s?'

/** Says in so many words that it has no end. */
const EXPLICIT = either(
  clauseOpening(`(?:always|never)${NO_ORDER},? \\S+`, 'only ever', '(?:whenever|every time|each time|any ?time) you'),
  anyOf(
    '(?<=, )always(?=\\W*$)|from (?:now|here) on|(?<=^|, )going forward|going forward(?=\\W*$)|in (?:the )?future(?=,)|at all times|no matter what',
    `under (?:no|any) circumstances|whatever (?:you do|happens)|for the rest of (?:this|the|our) ${PLACE}`,
    '(?:hard|one|house|ground|general|golden|it a|new|as a) rule|(?<=^|\\bmy |\\bour )(?:rules?|policy|convention|constraints?)(?=:| is)',
    "must(?: not|n't| never| always)|(?:is|are)(?: not|n't| never) (?:allowed|permitted|to be)|(?:is|are) (?:forbidden|banned|prohibited)",
    `(?<!\\b(?:this|that|it|which) )should (?:always|never)${NO_ORDER}|(?:want|need|like) you to (?:always|never)|I (?:never|always) want`,
    "you(?:'re not allowed| may not| may only| are not to)|insists? that|non-negotiable|off.limits",
  ),
  opening('nunca|siempre|sempre|jamás|toujours|niemals|ne \\S+ jamais|\\S+ (?:niemals|immer|siempre|toujours)'),
  /(?:絶対|必ず|常に|今後).*(?:ください|こと。|ないで)|絶対です|禁止|厳禁|ないでください|(?:^|[，。请])(?:不要|永远|务必|千万|始终)|^(?:никогда|всегда) /,
)
const PROHIBITION = either(
  anyOf("(?:important that|make sure|ensure|be sure) you (?:don't|do not|never)|we (?:don't|do not) allow"),
  clauseOpening(
    "(?:do not|don't)(?! (?:know|think|see|worry|care|get|understand|remember|recall|forget|bother|mind|have|want|need|like|seem|feel|work|tell me|we|you|they|I|found)\\b)",
    `avoid|refrain from|(?:stop|quit) \\w+ing|only (?:${ORDER_VERBS})|(?:${ORDER_VERBS}) only|(?:be sure|be careful|take care|try) not to`,
    `you (?:can't|cannot|shouldn't|should not) (?:${ORDER_VERBS})|hands off|(?:stay|keep) (?:out of|away from|within|inside)`,
    'leave .{2,60} (?:alone|untouched|unchanged)',
  ),
  opening("I (?:don't|do not) (?:ever )?want (?:you |any |to see )\\S+", "I'd (?:rather|prefer) you (?:didn't|not)"),
)
/** "No force pushes", "no new dependencies": a ban with no verb, unless it reports that something is absent. */
const BAN = /(?:^|: |^(?:and|also|please),? )no (?![,.!-])\S+(?: \S+){0,8}$/i
const ABSENCE = anyOf(
  'no (?:\\w+ )?(?:errors?|idea|clue|such|luck|dice|joy|good|output|issues?|problems?|worries|rush|need|thanks?|way|difference|effect|response|results?|longer|one)',
  `no (?:I|we|you|it|that|this|the|not|no|just|let|wait|please|don't|do|${ORDER_VERBS}) |no changes?(?! to)`,
  'is|are|was|were|has|have|found|same|yet|so far|still|either|\\w+ed(?=\\W*$)',
)
const ORDER = either(
  clauseOpening(`(?:${ORDER_VERBS})${NO_NOUN}`, "make sure|ensure|be sure|remember|don't forget"),
  anyOf('must|should|(?:has|have|needs?) to|I (?:want|expect|need)'),
)
/** Makes an order hold on every occasion. */
const EVERY_OCCASION = anyOf(
  `(?:before|after) (?:every|each|any)|(?:every|any) ${OCCASION}|(?:each|all) ${OCCASION} (?:you|that you)|if (?:an?|any\\w*|something) .{3,60},`,
  'whenever|(?:every|each) time|always|(?:all|every|any) (?:new|future)',
  '(?:before|when) (?:you (?!start|continue|begin|go|proceed|are|get|have|finish|can|do that)\\w+|(?!continuing|starting|proceeding|moving)(?<!\\bfix .{1,80})\\w+ing(?=\\W*$| any| an? ))',
  `unless I|until I|without (?:asking|checking|telling|my)|(?:in|for|throughout|across) (?:this|our) ${PLACE}|if you(?: ever|'re unsure| are unsure)`,
)
/** Says how to work, and not what to do. */
const MANNER = opening(
  '(?:remember|keep in mind|bear in mind)(?= that|[:,])|use \\S+(?: \\S+)? for(?! (?:the|this|that|it|now|a|an|my|our)\\b)',
  'prefer|favou?r|stick (?:to|with)|call me|address me|treat \\S+(?: \\S+){0,4} as|follow (?:\\S+ ){0,4}(?:style|conventions?|guide\\w*)',
  'get my (?:approval|sign.?off|permission|ok|go.?ahead)|make no|keep (?:all|every)|I (?:want|expect) (?:every|each|all)(?! of)',
  '(?:you (?:need|have) to )?(?:ask|check with|confirm with|tell|warn)(?: me)? (?:first|before)|be (?:brief|concise|terse)',
  '(?:keep|limit) (?:\\S+ ){1,4}(?:under|below|short|small|brief|concise|to \\d+|(?:backwards?.)?compatible)',
  '(?:answer|reply|respond|speak|talk|write)(?: \\S+){0,4} in (?:\\w+(?:ish|ese)|French|German|Dutch|Italian|Korean|Russian)',
  '(?:we )?(?:use|indent with) (?:\\S+ ){0,4}\\S+(?:,? (?:and )?(?:not|never)| instead of| rather than| only| for (?:all|everything))',
  `we (?:never|always|only|don't|do not) (?:${ORDER_VERBS})|I (?:always |generally )?prefer|I(?: would|'d)? only (?:ever )?want`,
)
/** A duty of a whole class of things: "All timestamps must be UTC", "Commit messages should be short". */
const DUTY = either(
  opening(
    '(?:all|every|any|each|no|nothing|everything|anything)(?: \\S+){0,5} (?:must|should|(?:has|have) to|needs?|go(?:es)? (?:through|in))(?! (?:pass|be green|work))',
    'nothing(?: \\S+){1,6} without',
    '(?!(?:the|these|those|my|both|some|I|we|you|it)\\b)(?:\\S+ ){0,2}\\w+[^su\\W]s (?:must|should|have to)(?! pass| work)',
    '(?:make sure|ensure)(?: that)? (?:every|each|any|you always|you never)',
  ),
  anyOf('must(?! (?:have|be (?:an?|the|some\\w*|missing|why|wrong|broken|\\w+ing))\\b)'),
)
/** A bare plural, or a word like "every", names a class of things and not the ones in hand. */
const PLURAL =
  '(?!(?:the|these|those|my|your|both|some|two|I|we|you|it|this|that|there)\\b)(?:[\\w-]+ ){0,2}\\w+[^su\\W]s'
const CLASS = `(?:${PLURAL}|(?:each|every|any|new) \\w+|(?:any|every)thing(?: that(?: \\S+){1,4})?)`
/** An order about a whole class holds for its later members too: "Put new helpers in src/lib". */
const ABOUT_A_CLASS = either(
  opening(
    `(?:put|use|write|run|keep|store|name|log|route|prefix|sign|refer to)\\b.*\\b(?:every(?:thing|where)|anything|new \\w+s|only(?=\\W*$))`,
    `(?:${ORDER_VERBS}) .*\\b(?:every|each|any) \\w+ (?:that )?you`,
    "let's (?:always|never|not \\w+ any)|(?:try to )?(?:avoid|steer clear of)|keep (?:\\S+ ){1,3}minimal",
    `I (?:really )?(?:like|hate|dislike|don't like|can't stand) (?!to )${PLURAL}|I(?:'d| would) prefer (?:that )?you`,
    `I (?:need|want) all \\w+ (?:in|as|to be)|leave (?:\\S+ ){1,3}to me`,
  ),
)
/** A custom told as a fact: "Tests go next to the source file", "We use pnpm here". */
const CUSTOM = either(
  opening(
    `${CLASS} (?:(?:always|only) )?(?:go(?:es)? (?:in|into|to|next|under|through)|belongs?|gets? (?:an?|its|their)|starts? with|(?:needs?|requires?) an?|(?:has|have) to)`,
    `${CLASS} (?:(?:is|are) (?:always|only ever) (?:in|\\w+ed)|(?:is|are) \\w+ed\\b[^,]*, (?:not|never)|only (?:happen|go|run))`,
    "(?:nobody|no one) (?:\\S+ ){1,6}without|only I|you(?:'re| are) only allowed",
    `(?:in (?:this|our) ${PLACE},? |here,? )we|we (?:\\S+ ){1,5}(?:here|in this ${PLACE})(?=\\W*$)`,
  ),
  anyOf(
    'we have an? (?:\\S+ ){0,3}(?:policy|convention)|(?:folder|directory|branch|schema|API) is (?:frozen|read.only)',
  ),
)
/** Sets the occasion of an order that follows. */
const FRAME = opening(
  'in general|generally|by default|as a habit|next time|(?:if|when) (?:in doubt|unsure)|make it a habit to',
)
/** Ties an order to the matter in hand. */
const FOR_NOW = anyOf(
  `yet|today|for now|right now|this time|for the moment|just (?!because)\\w+|for this(?! ${PLACE})|(?<!ask |ask me |with me |asking |asking me )first`,
  "(?:don't|do not) \\w+(?: (?:it|this|that|them|anything)(?= *(?:$|[,.!;]))|(?=\\W*$))",
)
const POINTS_AT = anyOf(`(?:this|these|those)(?! ${PLACE})|(?<=^\\w+ )(?:it|that|them)|now|again|lines? \\d+`)
const AT_HAND = anyOf(`(?:this|these|those)(?! ${PLACE})|now|again|currently|lines? \\d+`)
/** "Never do that again" needs the sentence before it. */
const POINTS_BACK = /^(?:\S+ ){1,5}(?:that|this|it|them|those)(?: again| anywhere| ever)?(?:[,.!]|$)|^(?:これ|それ)は/i
/** A clause with a subject of its own, which the next one shares: "we stage it but don't commit". */
const NARRATED = /(?<!\b(?:can|could|should) )\b(?:I|we|he|she|they|which|who) (?!want|need|would like)[^,;:]*$/i
/** A sentence of more content words than this is a step of a task, unless it calls itself a rule. */
const WORDS_OF_A_RULE = 16

/** From 0 to 1: how plainly a sentence is a standing instruction. */
export function ruleWeight(text: string, followsSentence = false): number {
  if (USER.hearsay.test(text) || (USER.question.test(text) && !USER.favour.test(text))) return 0
  const order = text.replace(USER.favour, '')
  const words = wordCount(order)
  if (words < (followsSentence && pointsBack(order) ? 0 : 2)) return 0
  if (USER.release.test(order) || order.search(USER.permission) === 0) return 0
  if (isAddressed(EXPLICIT, order)) return 1
  if (FOR_NOW.test(order) || words > 2 * WORDS_OF_A_RULE) return 0
  const isShort = words <= WORDS_OF_A_RULE
  if (isAddressed(PROHIBITION, order) && (isShort || order.search(PROHIBITION) === 0)) return 0.85
  if (!isShort) return 0
  if (isGeneral(order)) return 0.75
  if (POINTS_AT.test(order)) return 0
  if (BAN.test(order) && !ABSENCE.test(order)) return 0.8
  const isHabit = EVERY_OCCASION.test(order) && isAddressed(ORDER, order) && !USER.story.test(order)
  return isHabit || MANNER.test(order) || DUTY.test(order) ? 0.75 : 0
}

/** It has no word of command or of time, and yet is about every case. */
function isGeneral(text: string): boolean {
  if (USER.trouble.test(text.replace(/^\w+/, '')) || AT_HAND.test(text)) return false
  const framed = FRAME.test(text) ? text.replace(FRAME, '').replace(/^\W+/, '') : ''
  return ABOUT_A_CLASS.test(text) || CUSTOM.test(text) || framed.search(ORDER) === 0 || MANNER.test(framed)
}

export function pointsBack(text: string): boolean {
  return POINTS_BACK.test(text)
}

/** In "I looked and never found it", the second clause is no order. */
function isAddressed(cue: RegExp, text: string): boolean {
  const match = cue.exec(text)
  if (!match) return false
  if (!/^(?:and|but|,)/i.test(match[0]) || /\b(?:please|so|rule)\b/i.test(text)) return true
  const before = text.slice(0, match.index)
  return !NARRATED.test(before) && (match[0].startsWith(',') || !USER.story.test(before))
}
