import { readFile, stat } from 'node:fs/promises'
import type { Session } from '../sessions/session.js'
import { excerptAround, oneLine } from '../text/plain-text.js'
import type { CountTokens } from '../text/tokenizer.js'
import { findAbsent } from './absent.js'
import type { AuditedDetail, AuditedSession, Passage } from './audit-result.js'
import { compactionMeasurer } from './costs.js'
import { isFromUser, toHistory } from './history.js'
import type { Judge } from './judge.js'

const LONGEST_OPENING = 100

interface SessionAuditOptions {
  file?: string
  /** For each compaction, whether an earlier session has it too. */
  isCopy: readonly boolean[]
  countTokens: CountTokens
  judge?: Judge
}

export async function auditSession(
  session: Session,
  { file, isCopy, countTokens, judge }: SessionAuditOptions,
): Promise<AuditedSession> {
  const history = toHistory(session)
  const { cuts } = history
  const isOwn = (number: number): boolean => !isCopy[number - 1]
  const judged = await Promise.all(
    cuts.map((cut) => (isOwn(cut.number) && cut.after.summary ? judge?.findLosses(history, cut) : undefined)),
  )
  // The rules stand in wherever the judge gave no answer.
  const needsRules = cuts.some(
    ({ number, after }, index) => isOwn(number) && !judged[index] && after.summary !== undefined,
  )
  const absent = needsRules ? findAbsent(history) : []
  const measure = compactionMeasurer(history, countTokens)
  const compactions = cuts.flatMap((cut, index) => {
    const checkedBy = judged[index] ? ('judge' as const) : absent[index] && ('rules' as const)
    return isOwn(cut.number) ? { ...measure(cut), checkedBy } : []
  })
  const details = firstOfEach(cuts.flatMap((_, index) => judged[index] ?? absent[index] ?? []))
    .filter(({ lostIn }) => isOwn(lostIn))
    .map((detail) => {
      const position = history.byId.get(detail.said?.id ?? '')?.position ?? Infinity
      const since = cuts.filter(({ number, next }) => position < next && number <= detail.lostIn)
      return { ...detail, compactionsSince: since.length || undefined }
    })
  const passages = details.flatMap(({ said, next }) => [said ?? [], next ?? []].flat())
  if (file && passages.length > 0) await addLines(passages, file)
  const opening = history.items.find(isFromUser)?.content
  return {
    id: session.id,
    file,
    opening: opening && excerptAround(oneLine(opening), LONGEST_OPENING),
    compactions,
    details,
  }
}

/** What one summary lost, the next mostly lacks too. It is news again only if it does some other harm. */
function firstOfEach(details: readonly AuditedDetail[]): AuditedDetail[] {
  const isSame = (one: AuditedDetail, earlier: AuditedDetail): boolean =>
    one.judged === earlier.judged &&
    (one.text.includes(earlier.text) || earlier.text.includes(one.text)) &&
    (one.text === earlier.text || one.said?.id === earlier.said?.id) &&
    (!one.harm || (one.harm === 'standing' && earlier.harm !== undefined))
  return details.filter((one, index) => !details.slice(0, index).some((earlier) => isSame(one, earlier)))
}

const NEWLINE = 0x0a
/** Words that a JSON file holds as they are. */
const UNESCAPED = /[^"\\\p{Cc}…[\]]+/gu

/** A session does not know its lines, so the file is searched for a passage's words, from its message's time on. */
async function addLines(passages: readonly Passage[], file: string): Promise<void> {
  // A pipe cannot be read twice, and a line is not worth failing for.
  const content = await stat(file)
    .then((stats) => (stats.isFile() ? readFile(file) : undefined))
    .catch(() => undefined)
  if (!content) return
  for (const passage of passages) {
    const time = passage.at ? content.indexOf(passage.at.replace(/(?:\.000)?Z$/, '')) : -1
    const from = time < 0 ? 0 : content.lastIndexOf(NEWLINE, time) + 1
    // A call's words are quoted as they are rendered, with the names of its arguments.
    const text = passage.by === 'tool' ? passage.text.replace(/\w+\(|\w+: |\)$/g, '\n') : passage.text
    const [longest = text] = (text.match(UNESCAPED) ?? []).sort((a, b) => b.length - a.length)
    const at = [content.indexOf(longest.trim(), from), time].find((index) => index >= 0)
    if (at === undefined) continue
    passage.line = 1
    for (let end = content.indexOf(NEWLINE); end >= 0 && end < at; end = content.indexOf(NEWLINE, end + 1))
      passage.line++
  }
}
