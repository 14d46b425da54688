// What an audit says first, in the terminal and on the page.
import { dirname } from 'node:path'
import { type Audit, type AuditedDetail, type AuditedSession, HARMS, type Passage } from '../../audit/audit-result.js'
import { REREAD_TURNS } from '../../audit/costs.js'
import { describeSkipped } from '../../sessions/read/damage.js'
import { groupBy, mean } from '../../support/collections.js'
import { capitalised, count, dollars, plural, tokens } from '../../text/figures.js'
import { excerptAround, oneLine } from '../../text/plain-text.js'
import type { Document, DocumentBlock } from '../render/document.js'
import { toText } from '../render/text.js'

export type Finding = AuditedDetail & { session: AuditedSession }

/** All findings, the gravest first. Those that no judge has seen are to check by eye. */
export function findingsOf(sessions: readonly AuditedSession[]): Record<'mattered' | 'toCheck' | 'lesser', Finding[]> {
  const rank = ({ harm, kind }: Finding): number =>
    3 * (harm ? HARMS.indexOf(harm) : 0) + Number(kind !== 'instruction') + Number(kind === 'message')
  const all = sessions.flatMap((session) => session.details.map((detail) => ({ ...detail, session })))
  all.sort((a, b) => rank(a) - rank(b))
  return {
    mattered: all.filter(({ harm }) => harm),
    toCheck: all.filter(({ judged }) => !judged),
    lesser: all.filter(({ judged, harm }) => judged && !harm),
  }
}

export function verdict({ sessions, sessionsRead, judging }: Audit): DocumentBlock {
  const compactions = sessions.flatMap((session) => session.compactions)
  if (compactions.length === 0) return { verdict: `No compaction in ${plural(sessionsRead, 'session')}.` }
  const { mattered, toCheck } = findingsOf(sessions)
  const checked = compactions.filter(({ checkedBy }) => checkedBy === (judging ? 'judge' : 'rules')).length
  const all = plural(compactions.length, 'compaction')
  const scope = checked === compactions.length ? all : `${count(checked)} of ${all} ${judging ? 'judged' : 'checked'}`
  const missing = toCheck.filter(isClassed).length
  if (mattered.length > 0)
    return { verdict: `${scope}: ${plural(mattered.length, 'loss', 'losses')} mattered.`, tone: 'bad' }
  if (missing > 0) {
    const things = plural(missing, 'instruction or open task', 'instructions or open tasks')
    return { verdict: `${scope}: ${things} of yours may have been lost.` }
  }
  if (checked === 0) return { verdict: `${all} could not be checked for losses.` }
  if (!judging) return { verdict: `${scope}: no standing instruction or open task of yours was found missing.` }
  const nothing = `${scope}: nothing that mattered was lost.`
  return scope === all ? { verdict: `${nothing} Your compactions were fine.`, tone: 'good' } : { verdict: nothing }
}

function isClassed({ kind }: Finding): boolean {
  return kind !== 'message'
}

/** The one or two remedies that would have met most of the trouble. */
export function advice({ sessions }: Audit): string[] {
  const { mattered, toCheck } = findingsOf(sessions)
  const grave = [...mattered, ...toCheck.filter(isClassed)]
  const remedies: [cases: unknown[], remedy: string][] = [
    [
      grave.filter(({ kind }) => kind === 'instruction'),
      'Put standing instructions in CLAUDE.md or AGENTS.md, which outlast a compaction.',
    ],
    [
      sessions.flatMap(({ compactions }) => compactions.filter(({ inLoop }) => inLoop)),
      'Where compactions loop, load less into each context: large files, tools or instructions.',
    ],
    [
      grave.filter(({ compactionsSince = 0 }) => compactionsSince > 1),
      'Start afresh before a second compaction, which drops much of what the first one kept.',
    ],
    [
      grave.filter(({ said }) => said?.by === 'user'),
      'Set up the hook "bothways restore --hook", which hands your words back after a compaction.',
    ],
    [
      grave.filter(({ said }) => said?.by !== 'user'),
      'Compact between tasks, and say what to keep, as with "/compact keep the open findings".',
    ],
  ]
  return remedies
    .filter(([cases]) => cases.length > 0)
    .sort(([a], [b]) => b.length - a.length)
    .slice(0, 2)
    .map(([, remedy]) => remedy)
}

export function hasLoop({ compactions }: AuditedSession): boolean {
  return compactions.some(({ inLoop }) => inLoop)
}

/** Claude Code and pi keep a folder for each project. */
export function byFolder(sessions: readonly AuditedSession[]): Map<string, AuditedSession[]> {
  return groupBy(sessions, ({ file }) => (file ? dirname(file) : ''))
}

/** How many compactions, how large, and what they cost. */
export function overview({ sessions, sessionsRead }: Audit): string[] {
  const compactions = sessions.flatMap((session) => session.compactions)
  if (compactions.length === 0) return []
  const folders = byFolder(sessions).size
  const several = sessions.filter((session) => session.compactions.some(({ number }) => number > 1))
  const named = (some: readonly AuditedSession[]): string =>
    `${some
      .slice(0, 3)
      .map(({ id }) => shortLine(id, 40))
      .join(', ')}${some.length > 3 ? ', …' : ''}`
  const sized = compactions.filter(({ tokensAfter }) => tokensAfter !== undefined)
  const whole = compactions.filter((one) => Math.min(one.rereadBefore.turns, one.rereadAfter.turns) === REREAD_TURNS)
  const average = (values: (number | undefined)[]): string => tokens(Math.round(mean(values) ?? 0))
  const loops = sessions.filter(hasLoop)
  return [
    `${plural(compactions.length, 'compaction')} in ${count(sessions.length)} of ${plural(sessionsRead, 'session')}${folders > 1 ? `, in ${count(folders)} folders` : ''}.`,
    several.length > 0 && `${plural(several.length, 'session')} had two or more: ${named(several)}`,
    loops.length > 0 && `${plural(loops.length, 'session')} looped, with hardly any work between them: ${named(loops)}`,
    sized.length > 0 &&
      `On average, a compaction took the history that the transcript shows from ${average(sized.map((one) => one.tokensBefore))} tokens to ${average(sized.map((one) => one.tokensAfter))}.`,
    whole.some(({ rereadAfter }) => rereadAfter.tokens > 0) &&
      `Reading files again took ${average(whole.map((one) => one.rereadAfter.tokens))} tokens in the ${REREAD_TURNS} turns after one, against ${average(whole.map((one) => one.rereadBefore.tokens))} before (mean of ${count(whole.length)}).`,
  ].flatMap((line) => line || [])
}

export function auditNotes({ sessions, trims, copies, skipped, judging }: Audit): string[] {
  const compactions = sessions.flatMap((session) => session.compactions)
  const unreadable = compactions.filter(({ summary }) => summary === undefined).length
  const foreign = compactions.filter(({ summary, checkedBy }) => summary !== undefined && !checkedBy).length
  const unseen = compactions.flatMap(({ unseenTokens }) => unseenTokens || [])
  return [
    judging?.failed && `${judging.judge} gave no answer on ${plural(judging.failed, 'compaction')}. ${judging.failure}`,
    compactions.some(({ checkedBy }) => checkedBy === 'rules') && 'With no judge, most lost instructions go unseen.',
    foreign > 0 &&
      `${plural(foreign, 'summary is', 'summaries are')} in another language than the conversation. Only a model can tell what was lost there.`,
    unreadable > 0 &&
      `${plural(unreadable, 'summary is', 'summaries are')} encrypted or not recorded, and went unchecked.`,
    unseen.length > 0 &&
      `After ${plural(unseen.length, 'compaction')} the agent got back about ${tokens(mean(unseen))} tokens, on average, that the transcript does not show. Those may have brought back what is called lost.`,
    trims > 0 && `${plural(trims, 'trim')} dropped messages with no summary. Trims are only counted.`,
    copies > 0 && `Left out as copies, in sessions that share history: ${plural(copies, 'compaction')}.`,
    skipped && describeSkipped(skipped),
    judging?.dropped &&
      `Dropped: ${plural(judging.dropped, 'finding')} of the judge, with a quotation that the session does not bear out.`,
    judging?.usd && `The calls to ${judging.judge} cost ${dollars(judging.usd)}.`,
  ].flatMap((note) => note || [])
}

const HARM_NAMES = {
  violated: 'the agent acted against it',
  repeated: 'you had to repeat or correct it',
  redone: 'work was done again',
  standing: 'it still stands',
}
const KIND_NAMES: Record<string, string> = {
  'open-task': 'open task',
  rejected: 'rejected approach',
  done: 'finished step',
  message: 'other message',
}

/** "Instruction lost, and the agent acted against it". */
export function titleOf({ kind, fate, harm, judged }: Finding): string {
  const outcome = judged ? ` ${fate === 'invented' ? 'made up' : fate}` : ''
  return `${capitalised(KIND_NAMES[kind] ?? kind)}${outcome}${harm ? `, and ${HARM_NAMES[harm]}` : ''}`
}

/** "chat.jsonl:12, turn 3". */
export function placeOf({ file, id }: AuditedSession, passage?: Passage): string {
  const turn = passage?.turn ? `, turn ${passage.turn}` : ''
  return `${file ?? id}${passage?.line ? `:${passage.line}` : ''}${turn}`
}

/** Recorded text must not pass for a line of the report. */
export function shortLine(text: string, length = 240): string {
  return excerptAround(oneLine(text), length)
}

const MOST_PRINTED = 5

/** The audit on one screen. `next` are the lines that name the reader's own files and commands. */
export function auditText(audit: Audit, next: readonly string[] = []): string {
  const { mattered, toCheck, lesser } = findingsOf(audit.sessions)
  const steps = [...advice(audit), ...next]
  const listed = (lead: string, findings: readonly Finding[]): Document[number] => {
    const more = findings.length > MOST_PRINTED && `The report has ${count(findings.length - MOST_PRINTED)} more.`
    return findings.length > 0 && { lead, indented: [...findings.slice(0, MOST_PRINTED).map(findingLines), more] }
  }
  return toText([
    verdict(audit),
    listed('What mattered:', mattered),
    listed('To check by eye:', toCheck),
    steps.length > 0 && { lead: 'Next:', indented: steps },
    {
      lines: [
        ...overview(audit),
        ...(lesser.length > 0 ? [`The report has ${plural(lesser.length, 'lesser finding')}.`] : []),
      ],
    },
    { notes: auditNotes(audit) },
  ])
}

function findingLines(finding: Finding): DocumentBlock {
  const { text, session, said, next, lostIn, reason, harm } = finding
  return {
    lead: `${titleOf(finding)}: "${shortLine(text)}"`,
    indented: [
      reason !== undefined && shortLine(reason),
      `${oneLine(placeOf(session, said))}, compaction ${lostIn}${harm && next?.line ? `; it showed on line ${next.line}` : ''}`,
    ],
  }
}
