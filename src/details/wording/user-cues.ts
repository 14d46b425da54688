import { anyOf, clauseOpening, either, opening } from './phrases.js'

const ASKING =
  "(?:(?:can|could|would|will) (?:you|we) |let's |I(?: \\w+)? (?:want|need) you to |I'd like (?:you )?to |we need to )?(?:please |also |just |now |first )?"
const CHANGING =
  'add|make|use|move|change|rename|remove|delete|drop|keep|leave|put|write|create|implement|build|fix|update|replace|switch|' +
  'set|skip|refactor|split|extract|revert|send|book|migrate|convert|store|stage|link|try|let|include|edit|modify|touch|install|' +
  'bump|wrap|name|prefix|sign|squash|log|return|handle|document|format|sort|save|copy|deploy|generate|mark|cite|quote|mention|work|stop|call|' +
  'do(?! (?:we|you|I|they)\\b)'
const LOOKING =
  'check|double.check|look|(?:take|have) a look|read|review|show|print|tell|explain|give|help|see|list|compare|ask|confirm|' +
  'investigate|analy[sz]e|summari[sz]e|find|discuss|explore|propose|suggest|verify|invoke|do (?:me )?an? (?:\\w+ )?(?:review|analysis|summary)'
const CHORES =
  'commit|push|pull|run|re-?run|rebase|merge|reply|respond|(?:pop|post|leave|write) a comment|update from|create a (?:new )?(?:branch|PR)'
const MOVING_ON =
  'continue|carry on|go (?:on|ahead|back)|keep going|proceed|start|tackle|move (?:on|to)|get (?:this|that|it)|not worry|' +
  '(?:do|fix|implement|try|add) (?:it|this|that|them|\\d+)(?= *(?:$|[,.!?]|first|now|in |and ))|' +
  'fix (?:the )?(?:failing |merge )?(?:tests?|build|lint\\w*|conflicts?)'
/** In "fix is pushed" and "build fails", the verb is a noun. */
export const NO_NOUN = '(?! (?:is|was|are|has|fails|failed|works|(?:\\w+s )?(?:should|must))\\b)'

export const ORDER_VERBS = `${CHANGING}|${LOOKING}|${CHORES}`

/** How people word what they want. Standing instructions have rules.ts. */
export const USER = {
  /** A sentence that opens so tells of something, and its later clauses have the same subject. */
  story: opening(
    "(?:I|we)(?! (?:want|need|expect|must|should|have to)\\b)|he|she|they|it|there|the|this|that|\\w+'s(?<!let's)",
  ),
  hearsay: anyOf(
    '(?:he|she|they) (?:also )?(?:said|says|used to)',
    '(?:it|error|warning|message|output) (?:says|said|reads)',
  ),
  /** Turns an order into a polite question. */
  favour: /^(?:can|could|would|will) you (?:please )?/i,
  demand: anyOf(
    "must|(?:has|have) to|I'd (?:like|prefer\\w?|rather)|I (?:would )?(?:only )?(?:want(?! to try)|prefer|like)|we want",
    "(?:I|we) (?:don't|do not) (?:want|need|like)|at most|no more than|max(?:imum)? \\d+",
  ),
  /** An order in capitals. SQL's verbs are no shouting. */
  shout: /\b(?:WRITE|RUN|READ|KEEP|STOP|ASK|ONLY|NEVER|ALWAYS|DO NOT|DON'T) [A-Z]{2,}\b/,
  /** Takes a step out of the agent's hands. */
  takeover: anyOf("I(?:'ll| will) (?:(?:\\S+ ){1,4}(?:myself|manually|by hand)|handle|take care of)"),
  /** Steers the work in hand, and seldom outlives it. */
  proviso: anyOf(
    "make sure|be sure|should(?:n't| not)? (?:be|only|also|just|use)|(?<=^|, |but |and )(?:don't|do not)(?! know| think)",
  ),
  limit: either(anyOf('must'), clauseOpening("don't|do not|avoid")),
  reproach: anyOf(
    "I (?:did not|didn't|never) (?:say|ask|tell you)|I (?:already )?told you (?:not )?to|not what I (?:asked|meant)",
  ),
  objection: opening("no(?=[,.!]| -)|nope|nah|wrong|(?:that|this)(?: is|'s) (?:wrong|not (?:right|true|correct))"),
  denial: opening("(?:no\\W+)?(?:that|this|you)(?: is|'s| are|'re) (?:wrong|incorrect|not (?:right|true|correct))"),
  choice: either(
    anyOf(
      "let's (?:use|keep|go|stay|not|leave|store|call)|instead(?! *,)|rather than|go(?:ing)? (?:with|for)|stick (?:to|with)|settled? on|decision(?=:| is)",
      "we(?:'ll| will| should|'re (?:using|going to))|(?:I|we)(?:'ve| have)? (?:decided|agreed|chose|picked)",
      "I (?:don't )?think we|the (?:idea|plan) is|signed off|(?:doesn't|does not) make sense",
    ),
    /にします|にしましょう|ことにな|に決|でいきます|でお願い|たいです|つもり/,
  ),
  /** Floats an idea, which the agent often takes up. */
  supposal: anyOf(
    "(?<=^|what )if we|(?:should|could|would|can)(?:n't|'t| not)? (?:we|it|there)|we (?:could|might)|(?:how|what) about|why not|maybe",
  ),
  dismissal: either(
    anyOf(
      "abandon|roll back|(?:we|I)(?:'ve| have)? (?:already )?tried .{3,80} (?:but|and it|didn't|failed)|(?:didn't|did not) help|ruled out",
      "(?:decided|voted) against|(?:we|I) (?:rejected|gave up on)|ruled (?:it|that|them) out|don't bother with|(?:not|isn't) an option|(?:we're|we are) not (?:using|going)|we won't (?:use|be)",
      "(?:is|are|'s|seems?|feels?|looks?) (?:way |far |a bit )?too? (?:much|complex|complicated|clever|risky|hacky|fragile)|overkill|(?:not|isn't) worth",
    ),
    opening(`(?:no\\W+)?${ASKING}(?:(?:revert|undo)(?= \\S)|(?:remove|delete|take out) .{1,60}? again)`),
    /やめ(?:ま|て)|見送|却下/,
  ),
  postponement: either(
    anyOf(
      "(?:we'll|we will|we can|let's|need to|have to) .{3,80} (?:later|another time|tomorrow|afterwards|at some point|next week)",
      "remind me to|to-?do(?=:)|still (?:need|have) to|still needs|would be nice|(?<=^|please |and |also )(?:remember|don't forget) to",
      "(?<=^)(?:later|afterwards|after that|next|at the end|(?:when|once) (?:you're|you are|that's|that is|this is) (?:done|finished))(?=,| we| you)",
    ),
    /後で|あとで|後日/,
  ),
  /** Reports that something is amiss, which is old news once it is put right. */
  trouble: anyOf(
    "errors?|fail\\w*|broke\\w*|(?:doesn't|didn't|not) work\\w*|warning|crash\\w*|still|I (?:got|get|see)|getting",
  ),
  chatter: anyOf(
    'looks? (?:good|great|amazing|fine|right)|thanks|thank you|sorry|I (?:hope|mean)|lol|haha|crap|ugh|wow',
  ),
  request: opening(`${ASKING}(?:${CHANGING})${NO_NOUN}`, "(?:can|could|would|will) (?:you|we)|let's"),
  /** Work that leaves nothing to remember once it is done. */
  errand: opening(`${ASKING}(?:${LOOKING}|${CHORES}|${MOVING_ON})${NO_NOUN}`),
  nudge: anyOf(MOVING_ON),
  /** The same, asked for after some other remark. */
  laterErrand: anyOf(`(?:let's|can you|could you|you need to) (?:just |also )?(?:${LOOKING}|${CHORES}|${MOVING_ON})`),
  chore: opening(CHORES, '(?:final )?verif\\w+', 'fix (?:\\w+ )?(?:lint\\w*|compil\\w+|tests?)'),
  question:
    /[?？]\W*$|^(?:what|why|how|where|which|who|is|are|does|did|do (?:we|you))\b(?! about|.*:$)|(?:です|ます)か。?$/i,
  /** Asks to be told something, where other questions put a view. */
  inquiry: opening('what|why|how|where|which|who|when|is|are|was|were|does|did|do|has|have|will'),
  /** Takes back the last thing said, without naming it. */
  retraction: opening(
    '(?:actually\\W+|no\\W+|wait\\W+)?(?:never ?mind|(?:scratch|forget|ignore|disregard|cancel) (?:that|it|my last message))(?= *(?:$|[,.;!—-]))',
  ),
  /** Ends something that the user said, and names it. */
  release: either(
    anyOf(
      "(?<!n't |not |never )(?:forget|ignore|disregard|scrap|drop|scratch) (?:about|what I|(?:the|my|that) (?:\\S+ ){0,4}(?:rule|instruction|request))",
      "never ?mind (?:the|about|what)|no longer (?:need|have to|appl\\w+|holds)|(?:don't|do not) (?:need|have) to|no need (?:to|for)|I take (?:it |that )?back|you can stop",
    ),
    /撤回|取り消/,
  ),
  /** Allows what may have been forbidden. */
  permission: anyOf(
    "(?:you|we) (?:can|may)(?!'t| not| only| never)|feel free to|(?:is|are|it's|you're) (?:now )?(?:fine|ok(?:ay)?|allowed)",
  ),
  /** Puts a new value or choice in the place of an old one. */
  change: either(
    anyOf(
      'changed my mind|change of plans?|on second thoughts?|no longer|any ?more|after all|actually|correction|instead',
      '(?<!^)now|(?:changed|moved|switch(?:ed)?|raised|lowered) to',
    ),
    /やっぱり|やはり|変更|訂正|ではなく/,
  ),
  negation: anyOf("never|not|don't|no|avoid|stop|without|alone|off.limits|only|ask"),
  assent: opening(
    "yes|yeah|yep|yup|sure|ok(?:ay)?|go ahead|(?:let's )?do (?:it|that|this)|sounds good|agreed|please do",
  ),
  refusal: opening('no|nope|not now'),
} as const
