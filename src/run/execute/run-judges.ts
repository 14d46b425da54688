import { askAndRead } from '../../models/model.js'
import { ballotFor, JUDGE_PROMPT, type JudgeCase, VERDICT_TOKENS } from '../../scoring/model-prompts.js'
import type { ProbeFacts } from '../../scoring/probe-facts.js'
import { folderOf } from '../../settings/model-settings.js'
import type { RunSettings } from '../../settings/settings.js'
import type { Arm } from '../../store/arm.js'
import { type Charge, probeKey, type VerdictRecord, verdictKey } from '../../store/records.js'
import { groupBy } from '../../support/collections.js'
import { seededRandom } from '../../support/random.js'
import { loadTokenizer } from '../../text/tokenizer.js'
import { failureOf } from './failures.js'
import type { RunServices, SessionWork } from './session-work.js'

/** Has each judge mark all the strategies' replies to each probe, once they are all in. */
export async function judgeSession(work: SessionWork, arms: readonly Arm[]): Promise<void> {
  const { reader, judges, repeats } = work.settings
  if (!reader || judges.length === 0) return
  const verdicts: Promise<void>[] = []
  for (const rivals of groupBy(arms, ({ window }) => window).values()) {
    for (let repeat = 1; repeat <= repeats; repeat++) {
      for (const facts of work.probes) {
        for (const judge of judges)
          verdicts.push(work.limitPrompts(() => judgeProbe(work, facts, rivals, repeat, judge)))
      }
    }
  }
  await Promise.all(verdicts)
}

async function judgeProbe(
  work: SessionWork,
  { probe, evidence }: ProbeFacts,
  rivals: readonly Arm[],
  repeat: number,
  judge: string,
): Promise<void> {
  const key = { session: work.session.id, window: rivals[0]?.window, repeat, probe: probe.id, judge }
  const earlier = work.results.verdicts.get(verdictKey(key))
  const rows = rivals.map((arm) => work.results.probes.get(probeKey({ ...key, ...arm })))
  // Judging some of the replies now would mean paying again for all of them later.
  if ((earlier && !earlier.error) || rows.some((row) => !row || row.status === 'error')) return
  const answered = rows.flatMap((row) =>
    row?.answer === undefined ? [] : { strategy: row.strategy, answer: row.answer },
  )
  if (answered.length === 0) return

  const judgeCase: JudgeCase = {
    question: probe.question ?? '',
    expected: probe.answers,
    outdated: probe.answers.length > 0 ? probe.stale : undefined,
    evidence: evidence.map(({ dateLine = '', text }) => dateLine + text),
    replies: answered.map(({ answer }) => answer),
  }
  let verdict: Partial<VerdictRecord> | undefined
  try {
    const { marks, charge } = await askJudge(
      work,
      work.settings,
      judge,
      judgeCase,
      repeat,
      `${key.session}\t${probe.id}`,
    )
    verdict = { marks: marks && answered.map(({ strategy, answer }) => [strategy, marks.get(answer) ?? 0]), charge }
  } catch (error) {
    verdict = failureOf(error)
    if (verdict?.fault === 'refusal' || verdict?.fault === 'overflow') verdict = { fault: verdict.fault }
  }
  if (verdict) work.emit({ type: 'verdict', ...key, ...verdict })
}

async function askJudge(
  { ask }: RunServices,
  settings: RunSettings,
  judge: string,
  judgeCase: JudgeCase,
  repeat: number,
  label: string,
): Promise<{ marks?: Map<string, number>; charge: Charge }> {
  // A recording must not depend on the name of the folder that it was made through.
  const random = seededRandom(settings.seed, 'ballot', label, repeat, folderOf(judge) ? 'files' : judge)
  const ballot = ballotFor(judgeCase, random)
  const count = await loadTokenizer(settings)
  const promptTokens = count(JUDGE_PROMPT) + count(ballot.text)
  const request = { system: JUDGE_PROMPT, text: ballot.text, maxTokens: VERDICT_TOKENS, promptTokens, repeat }
  const { value: marks, charge } = await askAndRead(ask(judge, 'judge'), request, (text) => ballot.read(text))
  return { marks, charge }
}

const TRIAL: JudgeCase = {
  question: 'Which port does the staging database listen on?',
  expected: ['5433'],
  evidence: ['assistant: The staging database listens on port 5433.\n'],
  replies: ['Port 5433.', 'Port 8080.', 'Some port in the five thousands, I think.'],
}

/** Tries each judge on a right, a wrong and a vague answer, and warns of one that misranks them. */
export async function tryJudges(host: RunServices, settings: RunSettings, tried: ReadonlySet<string>): Promise<void> {
  const warn = (message: string): void => host.emit({ type: 'warning', message })
  // The trial is of marking replies, and without a reader there are none.
  for (const judge of settings.reader ? settings.judges : []) {
    if (tried.has(judge)) continue
    try {
      const { marks } = await askJudge(host, settings, judge, TRIAL, 1, 'trial')
      const [right = 0, wrong = 0, vague = 0] = TRIAL.replies.map((reply) => marks?.get(reply))
      if (!marks) warn(`The judge ${judge} gave an unreadable verdict in its trial. Its verdicts may go unscored.`)
      else if (right <= vague || vague < wrong) {
        warn(
          `The judge ${judge} misranked its trial: right ${right}, vague ${vague}, wrong ${wrong}. Do not trust its marks.`,
        )
      }
      host.emit({ type: 'trial', judge })
    } catch (error) {
      const failure = failureOf(error)
      if (failure) warn(`The judge ${judge} could not be tried: ${failure.error}`)
      if (failure?.fault === 'refusal') host.emit({ type: 'trial', judge })
    }
  }
}
