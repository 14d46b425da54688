import type { Audit, AuditedSession, Passage } from '../../audit/audit-result.js'
import { sum } from '../../support/collections.js'
import { sha256 } from '../../support/hash.js'
import { count, plural, tokens } from '../../text/figures.js'
import type { Document, DocumentBlock, Section } from '../render/document.js'
import { MOST_BYTES, toHtml } from '../render/html.js'
import {
  advice,
  auditNotes,
  byFolder,
  type Finding,
  findingsOf,
  hasLoop,
  overview,
  placeOf,
  shortLine,
  titleOf,
  verdict,
} from './audit-summary.js'

/** Nothing on it is folded, since a reload would close the fold and lose the reader's place. */
export async function auditHtml(audit: Audit): Promise<string> {
  const weight = ({ details }: AuditedSession): number => sum(details.map(({ harm }) => (harm ? 100 : 1)))
  const gravestFirst = audit.sessions.toSorted((a, b) => weight(b) - weight(a))
  for (let shown = gravestFirst.length; ; ) {
    const html = await toHtml('Audit of compactions', pageOf(audit, gravestFirst.slice(0, shown)))
    const room = MOST_BYTES / Buffer.byteLength(html)
    if (shown === 0 || room >= 1) return html
    shown = Math.floor(0.9 * room * shown)
  }
}

function pageOf(audit: Audit, shown: readonly AuditedSession[]): Document {
  const { mattered, toCheck, lesser } = findingsOf(shown)
  const leftOut = audit.sessions.length - shown.length
  const wantsJudge = !audit.judging && shown.length > 0
  return [
    verdict(audit),
    { lines: overview(audit) },
    {
      title: 'Worth doing',
      notes: [...advice(audit), ...(wantsJudge ? ['To learn what mattered, add --judge files:DIR or a model.'] : [])],
    },
    { index: true },
    { section: 'What mattered', body: mattered.map(findingBlock) },
    {
      section: 'To check by eye',
      caption: 'A search for these words found no trace. The summary may still say them in others.',
      body: toCheck.map(findingBlock),
    },
    { notes: auditNotes(audit) },
    {
      section: 'Sessions',
      caption:
        leftOut > 0
          ? `For want of room, ${plural(leftOut, 'more session is', 'more sessions are')} only in the CSVs.`
          : undefined,
      body: [...byFolder(shown)].map(([folder, sessions]) => sessionTable(folder, sessions)),
    },
    {
      section: 'Lesser findings',
      caption: 'These did no harm that the judge could see.',
      body: lesser.map(findingBlock),
    },
    { section: 'Summaries', body: shown.map(sessionSection) },
  ]
}

/** It stays the same when more transcripts are audited. */
function anchor(...names: (string | number)[]): string {
  return `a${sha256(JSON.stringify(names)).slice(0, 10)}`
}

function findingBlock(finding: Finding): DocumentBlock {
  const { session, lostIn, text, said, inSummary, next, reason, judged, harm } = finding
  const id = anchor(session.id, lostIn, text, harm ?? '')
  const quoted = (title: string, passage: Passage | undefined, otherwise: string): Document => {
    if (!passage) return [{ title, quote: otherwise }]
    const place = passage.by === 'summary' ? undefined : `${passage.by}, ${placeOf(session, passage)}`
    return [{ title, quote: `“${passage.text}”` }, place !== undefined && { text: '', small: place }]
  }
  const nothingNext = judged ? 'No harm showed.' : 'Nothing later has these words. Only a model can tell more.'
  return {
    id,
    lead: [
      { text: titleOf(finding), link: id },
      ' · ',
      { text: `${shortLine(session.id, 60)}, compaction ${lostIn}`, link: anchor(session.id, lostIn), tone: 'soft' },
    ],
    indented: [
      reason,
      {
        beside: [
          quoted(said?.by === 'summary' ? 'What the summary before said' : 'What was said', said, 'Nobody said it.'),
          quoted('What the summary says', inSummary, 'Nothing of it was found.'),
          quoted(judged || !next ? 'What happened next' : 'Next on this subject', next, nothingNext),
        ],
      },
    ],
  }
}

function sessionTable(folder: string, sessions: readonly AuditedSession[]): Section {
  const rows = sessions.map((session) => {
    const { id, opening = '', compactions, details } = session
    const harms = details.filter(({ harm }) => harm).length
    const checkers = new Set(compactions.map(({ checkedBy }) => checkedBy))
    return [
      { text: shortLine(id, 24), link: anchor(id) },
      opening,
      `${compactions.length}${hasLoop(session) ? ', looped' : ''}`,
      harms > 0 ? { text: count(harms), tone: 'bad' as const } : count(checkers.has('judge') ? 0 : undefined),
      count(compactions.some(({ checkedBy }) => checkedBy) ? details.length : undefined),
    ]
  })
  const head = ['Session', 'Opens with', 'Compactions', 'Mattered', 'Findings']
  const table = { head, rows, textColumns: 2, layout: 'overview' as const }
  return { section: folder || 'Given in code', id: anchor('folder', folder), body: [table] }
}

function sessionSection({ id, file, compactions, details }: AuditedSession): Section {
  const body = compactions.map(({ number, turn, at, summary, tokensBefore, tokensAfter, rereadAfter }) => ({
    id: anchor(id, number),
    lead: {
      text: `Compaction ${number}`,
      strong: true,
      small: `after turn ${turn}${at ? `, ${at.slice(0, 10)}` : ''}: ${tokens(tokensBefore)} → ${tokens(tokensAfter)} tokens, and ${tokens(rereadAfter.tokens)} to read files again`,
    },
    indented: [
      {
        quote: summary ?? 'The summary is encrypted, or was not recorded.',
        marks: details.flatMap(({ lostIn, inSummary }) => (lostIn === number && inSummary ? inSummary.text : [])),
      },
    ],
  }))
  return { section: id, id: anchor(id), caption: file, body }
}
