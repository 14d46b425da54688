import { anyOf, clauseOpening, either, opening } from './phrases.js'

/** After "always" or "never", these words make a story of it and not an order: "never paid", "always does". */
const NO_ORDER =
  '(?! (?:\\w*[^e ]ed|\\w+ing(?<!bring| ring| ping)|been|will|would|was|were|is|has|had|have|does|did|works|fails|gets|returns|' +
  'seen|done|got|made|paid|lost|said|thought|knew|heard|saw|wrote|ran|went|mind|good|great|nice|here|there|up)\\b)'
const ASKING = "(?:(?:can|could|would|will) (?:you|we) |let's |I want you to )?(?:please |also |just |now |first )?"
const CHANGING =
  'add|make|use|move|change|rename|remove|delete|drop|keep|leave|put|write|create|implement|build|fix|update|replace|switch|' +
  'set|skip|refactor|split|extract|revert|send|book|migrate|convert|store|stage|link|try|let|do(?! (?:we|you|I|they)\\b)'
const LOOKING =
  'check|double.check|look|(?:take|have) a look|read|review|show|print|tell|explain|give|help|see|list|compare|' +
  'investigate|analy[sz]e|summari[sz]e|find|discuss|explore|propose|suggest|verify'
const CHORES =
  'commit|push|pull|run|re-?run|rebase|merge|reply|respond|(?:pop|post|leave|write) a comment|update from|create a (?:new )?(?:branch|PR)'
const MOVING_ON =
  'continue|carry on|go (?:on|ahead|back)|proceed|start|tackle|move (?:on|to)|get (?:this|that|it)|not worry|' +
  '(?:do|fix|implement|try|add) (?:it|this|that|them|\\d+)(?= *(?:$|[,.!?]|first|now|in |and ))|' +
  'fix (?:the )?(?:failing |merge )?(?:tests?|build|lint\\w*|conflicts?)'

/** How people word what they want. */
export const USER = {
  /** An order with no end to it. */
  rule: either(
    clauseOpening(
      `(?:always|never)${NO_ORDER} \\S+`,
      'only ever',
      'under no circumstances',
      '(?:whenever|every time) you',
    ),
    anyOf(
      'from now on|(?<=^|, )going forward|in (?:the )?future(?=,)|at all times|(?:hard|one|house|ground|it a|new) rule|rules?(?=:)',
      `must(?: not|n't| never| always)|(?:is|are)(?: not|n't) allowed|should (?:always|never)${NO_ORDER}`,
      'remember to|insists? that|non-negotiable|off limits',
    ),
    /(?:絶対|必ず|常に|今後).*(?:ください|こと。|ないで)|絶対です|禁止|厳禁|ないでください/,
  ),
  prohibition: either(
    clauseOpening(
      "(?:do not|don't)(?! (?:know|think|see|worry|care|get|understand|remember|have|want|need|like|seem|feel|work|tell me|we|you|they)\\b)",
      'avoid|stop \\w+ing|only use|use only',
    ),
    // "No mocks in tests", "no new dependencies"
    /(?:^|: )no (?:new|more) \w+|(?:^|: )no (?!\w*(?:error|change|idea|luck|output|issue|problem))\S+ in (?:the )?(?:tests|code|prod)/,
  ),
  /** A sentence that opens so tells of something, and its later clauses have the same subject. */
  story: opening("I|we|he|she|they|it|there|the|this|that|\\w+'s(?<!let's)"),
  hearsay: anyOf('(?:he|she|they) (?:also )?(?:said|says|used to)'),
  /** Ties a prohibition to the matter in hand. */
  forNow: anyOf(
    "yet|for now|right now|this time|just|for this|first|(?:don't|do not) \\w+(?: (?:it|this|that|them|anything)|(?=\\W*$))",
  ),
  demand: anyOf(
    "make sure|be sure|must|(?:has|have) to|I'd (?:like|prefer\\w?|rather)|I (?:would )?(?:only )?(?:want|prefer|like)|we want",
    "(?:I|we) (?:don't|do not) (?:want|need|like)|at most|no more than|max(?:imum)? \\d+",
  ),
  reproach: anyOf(
    "I (?:did not|didn't|never) (?:say|ask|tell you)|I (?:already )?told you (?:not )?to|not what I (?:asked|meant)",
  ),
  objection: opening("no(?=[,.!]| -)|nope|nah|wrong|(?:that|this)(?: is|'s) (?:wrong|not (?:right|true|correct))"),
  denial: opening("(?:no\\W+)?(?:that|this|you)(?: is|'s| are|'re) (?:wrong|incorrect|not (?:right|true|correct))"),
  choice: either(
    anyOf(
      "let's|instead|rather than|go(?:ing)? with|stick (?:to|with)|we(?:'ll| will| should| could)|(?:I|we)(?:'ve| have)? (?:decided|agreed|chose)",
      "should(?:n't| not)? (?:be|only|also|just|use)|I (?:don't )?think we|the (?:idea|plan) is|how about|signed off|(?:doesn't|does not) make sense",
    ),
    /にします|にしましょう|ことにな|に決|でいきます|でお願い|たいです|つもり/,
  ),
  supposal: opening("(?:what )?if we|(?:should|could|would)(?:n't)? (?:we|it)"),
  dismissal: either(
    anyOf(
      "abandon|roll back|(?:we|I) (?:already )?tried .{3,80} (?:but|didn't|failed)|(?:didn't|did not) (?:work|help)|ruled out",
    ),
    /やめ(?:ま|て)|見送|却下/,
  ),
  postponement: either(
    anyOf(
      "(?:we'll|we will|we can|let's|need to) .{3,80} (?:later|another time|tomorrow)|remind me to|to-?do(?=:)|still need to|would be nice",
    ),
    /後で|あとで|後日/,
  ),
  request: opening(`${ASKING}(?:${CHANGING})`, '(?:can|could|would|will) (?:you|we)'),
  /** Work that leaves nothing to remember once it is done. */
  errand: opening(`${ASKING}(?:${LOOKING}|${CHORES}|${MOVING_ON})`),
  /** The same, asked for after some other remark. */
  laterErrand: anyOf(`(?:let's|can you|could you|you need to) (?:just |also )?(?:${LOOKING}|${CHORES}|${MOVING_ON})`),
  chore: opening(CHORES, 'verify'),
  question:
    /[?？]\W*$|^(?:what|why|how|where|which|who|is|are|does|did|do (?:we|you))\b(?! about)|(?:です|ます)か。?$/i,
  /** Takes back the last thing said, without naming it. */
  retraction: opening(
    '(?:actually\\W+|no\\W+|wait\\W+)?(?:never ?mind|scratch that|forget (?:that|it)|ignore that)(?= *(?:$|[,.;!—-]))',
  ),
  revision: either(
    anyOf(
      'forget|ignore|disregard|changed my mind|on second thoughts?|no longer|any ?more|after all|(?:you|we) (?:can|may)|go ahead and',
      "(?:is|are|it's) (?:fine|ok(?:ay)?|allowed)|actually|correction|instead|now|(?:changed|moved|switch(?:ed)?|raised|lowered) to",
    ),
    /撤回|取り消|やっぱり|やはり|変更|訂正|ではなく/,
  ),
  assent: opening(
    "yes|yeah|yep|yup|sure|ok(?:ay)?|go ahead|(?:let's )?do (?:it|that|this)|sounds good|agreed|please do",
  ),
  refusal: opening('no|nope|not now'),
} as const

const CHANGED =
  'added|removed|deleted|fixed|created|updated|changed|moved|renamed|replaced|implemented|refactored|introduced|increased|' +
  'reduced|wrote|written|extracted|simplified|replied|commented|sent|booked|saved|applied|resolved|switched|cleaned up|made|put'
const SHIPPED = 'committed|pushed|merged|rebased|deployed|released|published|migrated'
const I_HAVE = "(?:I(?:'ve| have)? (?:also |just |now |successfully )?)?"

/** How an agent words what it found, chose and did. */
export const AGENT = {
  cause: either(
    anyOf(
      'root cause|(?:the|real|actual|key|main|same) (?:\\w+ )?(?:issue|problem|bug|cause|reason|culprit|blocker)(?: here)?(?: is| was|(?=:))',
      'turns out|caused by|found (?:it|the (?:\\w+ )?(?:bug|issue|problem|cause|trigger))|what happened|key (?:insight|finding)',
      '(?:real|actual|same) (?:bug|blocker)|I see the (?:problem|issue)|(?<=^)(?:problem|cause|bug)(?=:)',
    ),
    /原因|判明/,
  ),
  reason: anyOf("because|since|so that|which means|that means|due to|that's why|otherwise"),
  contrast: anyOf("only|never|always|not|no|cannot|\\w+n't|but|instead|must|requires?|missing|silently"),
  finished: either(
    opening(`${I_HAVE}(?:${CHANGED})`, 'done(?=[.:!])'),
    anyOf(
      `[-:—] (?:${CHANGED})`,
      '(?<!right |^)now (?!is|has|was|this|as)(?:\\w+s|use)',
      '(?:is|are|been) (?:finished|complete|fixed|written|saved)',
    ),
    /完了|済みです|(?:作成|送信|登録|更新|保存|書き出)しました/,
  ),
  /** A heading over a report of work. */
  report: anyOf(
    'changes(?: made| across|(?=:))|(?:files?) (?:modified|changed)|what (?:was|I) (?:done|did|fixed|changed|implemented)',
  ),
  /** Work that does harm when it is done twice. */
  milestone: either(
    opening(`${I_HAVE}(?:${SHIPPED})`),
    anyOf(
      '(?:PR|pull request|issue|ticket)(?: #?\\d+)? (?:is )?(?:created|opened)|(?:created|opened) (?:a |the )?(?:draft )?(?:PR|pull request)',
      '(?:migration|rebase|merge|deploy(?:ment)?|release)(?: \\S+)? (?:is |was )?(?:finished|completed?|applied|done)',
    ),
  ),
  choice: either(
    anyOf(
      "(?:I|we)(?:'ve| have)? (?:decided|chose|opted|went with|kept|took)|go(?:ing)? with|(?:I|we)'ll (?:use|keep)",
      '(?:fix|solution|approach|decision)(?: is|(?=:))|instead of|rather than',
    ),
    /にします|にしましょう|方針/,
  ),
  deadEnd: either(
    anyOf(
      "(?:didn't|did not|won't|will not) (?:work|help)|(?:doesn't|does not) help|(?:I|we) tried|ruled out|dead end",
      "(?:can't|cannot) (?:use|import)|misdiagnosis|red herring|(?<=^|I |I've )(?:reverted|abandoned|declined|rolled back)",
    ),
    /見送りま|断念/,
  ),
  unfinished: either(
    anyOf(
      'remaining (?:\\w+ ){0,2}(?:tasks?|work|items?|steps?)|remains? (?:pending|open|to be)|still (?:needs? to|to do|open|pending|outstanding)',
      'next steps?|not yet (?:done|implemented|fixed)|left to do|later we|for later|in a follow-up|(?<=^)(?:to-?do|remaining|outstanding)(?=:)',
    ),
    /未定|未着手/,
  ),
  /** The agent says what it is about to do. */
  narration: either(
    opening(
      "(?:first,? |next,? )?(?:let me|let's|I(?:'ll| will| need to| should| am going to|'m going to|'m \\w+ing))",
    ),
    /^now (?!(?:if|when|the|it|both|all|they|you|there|each|every)\b)/,
  ),
  /** Courtesies, and the state of checks, which the next edit outdates. */
  filler: either(
    opening(
      "you(?:'re| are| were) (?:absolutely )?right\\W*$|good (?:question|catch|point)(?=\\W*$)|(?:now )?I (?:understand|have a)",
    ),
    /^(?:perfect|great|excellent|good)[.!]$|\blet me know\b|\bworking tree (?:is )?clean\b|\bdiagnostics?\b.*\b(?:stale|expected)\b/,
    /^.{0,30}\b(?:tests?|checks?|lint\w*|build|CI|everything)(?: \w+){0,2} (?:pass\w*|clean|green|succeed\w*|compiles)\b.{0,35}$/,
  ),
  guess: either(
    anyOf('might|may|maybe|perhaps|could|would|probably|possibly|likely|seems?|wait|hmm|option \\w'),
    opening('if'),
  ),
  option: opening('option \\w'),
  retraction: anyOf('I was wrong|my mistake|misdiagnosis|red herring|I misread|I misunderstood|correction'),
  offer: anyOf('want me to|should I|shall I|would you like|do you want|want to|ready to|ok(?:ay)? to'),
  routine: anyOf('to (?:continue|proceed|commit|push|run)|I (?:continue|proceed|commit|push|run)'),
  recommendation: anyOf('recommend\\w*|suggest|propos\\w+|best|the fix|solution'),
} as const

/** A name, path, link, figure or quotation: what cannot be guessed once it is forgotten. */
export const SPECIFIC = /`[^`]+`|"[^"]{3,}"|\d|\w[/_.]\w|[a-z][A-Z]|\s--\w|「/
