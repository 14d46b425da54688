import { anyOf, either, opening } from './phrases.js'

const CHANGED =
  'added|removed|deleted|fixed|created|updated|changed|moved|renamed|replaced|implemented|refactored|introduced|increased|' +
  'reduced|wrote|written|extracted|simplified|replied|commented|sent|booked|saved|applied|resolved|switched|cleaned up|made|put'
const SHIPPED = 'committed|pushed|merged|rebased|deployed|released|published|migrated'
const I_HAVE = "(?:I(?:'ve| have)? (?:also |just |now |successfully )?)?"

/** How an agent words what it found, chose and did. */
export const AGENT = {
  cause: either(
    anyOf(
      'root cause(?=:| is| was| of)|(?:the|real|actual|key|main|same) (?:\\w+ )?(?:issue|problem|bug|cause|reason|culprit|blocker)(?: here)?(?: is| was|(?=:))',
      'turns out|caused by|(?:comes|stems) from a|found (?:it|the (?:\\w+ )?(?:bug|issue|problem|cause|trigger))|key (?:insight|finding)',
      '(?:real|actual) (?:bug|blocker)(?! \\w+s\\b)|I see the (?:problem|issue)|(?<=^)(?:problem|cause|bug|what happened)(?=:)',
    ),
    /原因|判明/,
  ),
  reason: anyOf("because|since|so that|which means|that means|due to|that's why|otherwise"),
  contrast: anyOf("only|never|always|not|no|cannot|\\w+n't|but|instead|must|requires?|missing|silently"),
  finished: either(
    opening(`${I_HAVE}(?:${CHANGED})`, 'done(?=[.:!])'),
    anyOf(
      `[-:—] (?:${CHANGED})`,
      '(?<!right |can |^)now (?!is|has|was|this|as)(?:\\w+s|use)',
      '(?:is|are|been) (?:finished|complete|fixed|written|saved)',
    ),
    /完了|済みです|(?:作成|送信|登録|更新|保存|書き出)しました/,
  ),
  /** A heading over a report of work. */
  report: anyOf(
    'changes(?: made| across|(?=:))|(?:files?|functions|tests) (?:added|created|modified|changed)|what (?:was|I) (?:done|did|fixed|changed|implemented)',
  ),
  /** Work that does harm when it is done twice. */
  milestone: either(
    opening(`${I_HAVE}(?:${SHIPPED}|(?:ran|run|applied) (?:\\S+ ){0,2}(?:migration|backfill))`),
    anyOf(
      '(?:PR|pull request|issue|ticket)(?: #?\\d+)? (?:is )?(?:created|opened)|(?:created|opened) (?:a |the )?(?:draft )?(?:PR|pull request)',
      '(?:migration|backfill|import|rebase|merge|deploy(?:ment)?|release)(?: \\S+)? (?:is |was |has been )?(?:finished|completed?|applied|done|ran)',
    ),
  ),
  choice: either(
    anyOf(
      "(?:I|we)(?:'ve| have)? (?:decided|chose|opted|went with|kept|took)|go(?:ing)? with|(?:I|we)'ll (?:use|keep)|(?:I'm|we're) (?:keeping|leaving)",
      '(?:fix|solution|approach|decision)(?: is|(?=:))|decisions(?: \\w+){0,2}(?=:)|instead|rather than',
    ),
    /にします|にしましょう|方針/,
  ),
  deadEnd: either(
    anyOf(
      "(?:didn't|did not|won't|will not) (?:work|help|fix|solve)|(?:doesn't|does not) help|(?:I|we)(?:'ve| have)? tried|ruled out|dead end|decided against",
      "(?:I|we) (?:can't|cannot) (?:use|import)|made (?:no difference|(?:it|things) worse)|misdiagnosis|red herring|(?<=^|I |I've )(?:reverted|abandoned|declined|rolled back)",
    ),
    /見送りま|断念/,
  ),
  unfinished: either(
    anyOf(
      'remaining (?:\\w+ ){0,2}(?:tasks?|work|items?|steps?)|remains? (?:pending|open|to be)|still (?:needs? to|to do|open|pending|outstanding)',
      "I (?:haven't|have not) (?:yet )?(?:done|started|added|written|implemented|updated|got)|I still (?:need|have) to",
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
  looking: anyOf(
    "(?:let me|let's|I'll)(?: \\w+)? (?:check|look|see|read|dig|search|find|verify|examine|investigate|run)",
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
  /** Opens a passage about work that is only thought of. */
  proposal: anyOf(
    'propos(?:ed|al)(?! by)|trade-?offs?|pros|cons|benefits|(?:what|that|this|it) would|(?:could|can) (?:all )?be',
  ),
  option: opening('option \\w', '(?:\\w+ )?(?:options|alternatives)(?=:|$)'),
  /** Takes what the user just said for a standing instruction. */
  promise: anyOf(
    "from now on|going forward|I(?:'ll| will) (?:always|never|remember|keep (?:that|this) in mind)|won't (?:\\w+ ){1,4}again",
  ),
  retraction: anyOf('I was wrong|my mistake|misdiagnosis|red herring|I misread|I misunderstood|correction'),
  offer: anyOf('want me to|should I|shall I|would you like|do you want|want to|ready to|ok(?:ay)? to'),
  routine: anyOf('to (?:continue|proceed|commit|push|run)|I (?:continue|proceed|commit|push|run)'),
  recommendation: anyOf('recommend\\w*|suggest|propos\\w+|best|the fix|solution'),
} as const
