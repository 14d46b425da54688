// Sets `retained` against a reader that answers through files, on a run of the bundled data at one window.
// pnpm exec tsx scripts/check-retained.ts RUN ANSWERS. Each folder in ANSWERS needs a fresh reader of its own.
import { join } from 'node:path'
import { RepliesAwaited, readAnswer, type WaitingRequest, writeRequest } from '../src/models/answer-folder.js'
import { prepareSessions } from '../src/run/prepare-data.js'
import { scoreReply } from '../src/scoring/match-reply.js'
import type { Session } from '../src/sessions/session.js'
import { loadRun, type ProbeRow } from '../src/store/load-run.js'
import { isMiss } from '../src/store/records.js'
import { groupBy } from '../src/support/collections.js'
import { count } from '../src/text/figures.js'
import { loadTokenizer } from '../src/text/tokenizer.js'
import { sampleSheets } from './check-retained/sample.js'
import { table } from './markdown-table.js'

const [dir, answers] = process.argv.slice(2)
if (!dir || !answers) {
  console.error('Name the folder of a "bench" run, and one for the answers.')
  process.exit(2)
}

const sessions: Session[] = []
for await (const session of prepareSessions({ jobs: 1 })) sessions.push(session)
const countTokens = await loadTokenizer()

const waiting: WaitingRequest[] = []
const results: { row: ProbeRow; reply: string; isRight: boolean }[] = []
for (const { reader, request, asked } of await sampleSheets(await loadRun(dir), sessions)) {
  const answer = readAnswer(join(answers, reader), request, countTokens)
  if ('key' in answer) {
    writeRequest(answer.folder, request)
    waiting.push(answer)
    continue
  }
  for (const [index, { row, probe }] of asked.entries()) {
    const numbered = new RegExp(`^${index + 1}[.)] +(.*)`, 'm').exec(answer.text)?.[1]
    const reply = numbered ?? (asked.length === 1 ? answer.text : undefined)
    if (reply === undefined) throw new Error(`${reader} gave no answer to question ${index + 1} on ${row.session}.`)
    if (row.retained !== undefined) results.push({ row, reply, isRight: !isMiss(scoreReply(reply, probe)) })
  }
}
if (waiting.length > 0) {
  console.error(new RepliesAwaited(waiting).message)
  process.exit(3)
}

for (const { row, reply, isRight } of results) {
  if (isRight === row.retained) continue
  const { strategy, session, probe, info } = row
  const side = isRight ? 'only read' : 'only retained'
  console.log([side, strategy, session, probe, info.question, info.answers.join(' | '), reply].join('\t'))
}
const rows = [...groupBy(results, ({ row }) => row.strategy)].map(([strategy, own]) => {
  const answered = (retained: boolean): string => {
    const some = own.filter(({ row }) => row.retained === retained)
    return `${count(some.filter(({ isRight }) => isRight).length)} of ${count(some.length)}`
  }
  return [`\`${strategy}\``, answered(true), answered(false)]
})
console.log(table(['Reader was right on', 'Retained', 'Not retained'], rows))
