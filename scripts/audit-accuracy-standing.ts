// How many standing instructions the audit reports, once every line that says one is cut from a summary.
// BOTHWAYS_DATA=FOLDER pnpm tsx scripts/audit-accuracy-standing.ts [--judge SPEC]
import { join } from 'node:path'
import { readSessions } from '../src/sessions/read/read-sessions.js'
import { auditAt, data, printOnceAnswered } from './audit-accuracy/audit-at.js'

/**
 * Model-labelled: one reader picked 27 instructions from the users' messages alone, and another marked the summary's
 * lines, from 1. Two are left out: one that the summary never had, and one that also stands beside it.
 */
const CUTS: [session: string, message: string, compaction: number, lines: number[]][] = [
  ['0442a060', 'm217', 2, [31, 168, 169, 170, 171, 182]],
  ['0c275b1b', 'm35', 1, [16, 17, 18, 63, 81, 178]],
  ['4a364c97', 'm63', 1, [26, 28, 64, 167, 175, 176, 180, 186, 190, 193, 196]],
  ['4b3ddf27', 'm79', 1, [101, 120]],
  ['4b3ddf27', 'm96', 1, [102, 107, 122, 138, 153, 159, 161]],
  ['6dccd523', 'm110', 1, [45, 90, 170, 171, 201]],
  ['70d782f7', 'm19', 1, [27, 28, 30, 59, 69, 71, 163, 168, 169, 174, 191]],
  ['79e9becd', 'm125', 1, [81, 181, 202, 203]],
  ['a318ad73', 'm30', 1, [17, 46, 55, 169]],
  ['a318ad73', 'm48', 1, [15, 168]],
  ['aa4038a5', 'm64', 1, [24, 25, 26, 82, 88, 89, 90, 95, 134, 135, 146]],
  ['b82405ba', 'm29', 1, [177]],
  ['b82405ba', 'm79', 1, [25, 28, 164, 173, 174, 179]],
  ['b82405ba', 'm103', 1, [25, 28, 164, 173, 174, 179]],
  ['1a289c77', 'm1', 1, [12, 36, 39, 40, 57, 69, 133, 142, 185, 189, 202, 209]],
  ['1a289c77', 'm1', 1, [13, 58, 189, 197]],
  ['375d5d79', 'm36', 1, [6, 8, 18, 46, 48, 86, 141, 147, 149]],
  ['67d765b5', 'm16', 1, [24, 29, 30, 51, 57, 120, 121, 124, 140, 141, 147, 154, 155, 159]],
  ['af74d9e0', 'm72', 1, [14, 16, 43, 193]],
  ['fenv-org-063071b3', 'm19', 1, [12, 13, 17, 19, 85, 228, 236]],
  ['fenv-org-063071b3', 'm121', 1, [26, 28, 34, 87, 206, 209, 210, 211, 223, 244, 246, 248, 250]],
  ['fenv-org-063071b3', 'm132', 1, [35, 54, 74, 87, 207, 223, 257, 277]],
  ['obsessiondb-08c55e70', 'm132', 1, [31, 66, 271, 273, 283]],
  ['obsessiondb-08c55e70', 'm146', 1, [33, 48, 258, 272, 274, 277, 283, 287]],
  ['before-compaction', 'm12', 1, [96]],
]
const SOURCES = ['real-compactions/labelled.jsonl', 'real-compactions/unlabelled.jsonl', 'other-teams', 'pi']

const paths = SOURCES.map((source) => join(data, source))
const printed: string[] = []
let reported = 0
for await (const { session } of readSessions(paths, { warn() {} })) {
  for (const [id, message, number, lines] of CUTS.filter(([id]) => id === session.id)) {
    const compactions = session.compactions?.map((compaction, index) => {
      const left = compaction.summary?.split('\n').filter((_, line) => !lines.includes(line + 1))
      return index + 1 === number ? { ...compaction, summary: left?.join('\n') } : compaction
    })
    const details = await auditAt({ ...session, compactions }, (one) => one === number)
    const found = details.filter(({ said }) => said?.id === message).map(({ text }) => text)
    if (found.length > 0) reported++
    printed.push(`${id} ${message}: ${found.join(' | ') || 'missed'}`)
  }
}
printOnceAnswered([...printed, `${reported} of ${CUTS.length} reported`])
