// Which summaries a run takes from a recording, where it names no summarizer.

import { existsSync } from 'node:fs'
import { CallFailed } from '../models/model.js'
import { Recording } from '../models/recording.js'
import { toModelRequest } from '../models/summary-text.js'
import type { Session } from '../sessions/session.js'
import { recordedSpec } from '../settings/model-settings.js'
import type { RunSettings } from '../settings/settings.js'
import { BUILT_IN } from '../strategies/built-in/index.js'
import { replaysRealCompactions } from '../strategies/built-in/recorded.js'
import type { Setting, Strategy } from '../strategies/strategy.js'
import { memoize } from '../support/collections.js'
import { InputError } from '../support/errors.js'
import { packagePath } from '../support/this-package.js'
import { loadTokenizer, rememberCounts } from '../text/tokenizer.js'
import { toTimeline } from '../turns/timeline.js'
import type { ChosenStrategy } from './choose-strategies.js'
import type { BenchOptions } from './options.js'
import type { PreparedData } from './prepare-data.js'

interface Planned {
  settings: RunSettings
  prompt: string
  strategies: readonly ChosenStrategy[]
  data: PreparedData
}

/** The settings with the recorded model as their summarizer, and the file that has its summaries. */
interface RecordedSummaries {
  settings: RunSettings
  file: string
}

/** Nothing unless the data is the bundled dataset. */
export function shippedRecording({ paths, sessions }: Pick<BenchOptions, 'paths' | 'sessions'>): string | undefined {
  return paths?.length || sessions ? undefined : packagePath('datasets/recording.jsonl')
}

/** All summaries come from the user's `--recording`, if it has any. Else the shipped one serves the bundled data. */
export async function recordedSummaries(options: BenchOptions, plan: Planned): Promise<RecordedSummaries | undefined> {
  const { recording: file, fallbackRecording = shippedRecording(options) } = options
  const [model, another] = file ? new Recording(file).models('summarizer') : []
  if (another) throw new InputError(`${file} has summaries by ${model} and ${another}. Choose with --summarizer SPEC.`)
  if (file && model) return { file, settings: { ...plan.settings, summarizer: recordedSpec(model) } }
  if (file && !(options.reader ?? options.probeWriter ?? options.judges?.[0])) {
    const fault = existsSync(file) ? 'has no summaries' : 'does not exist'
    throw new InputError(`${file} ${fault}. Check the path, or name a model to record with --summarizer SPEC.`)
  }
  return fallbackRecording ? whereComplete(new Recording(fallbackRecording), plan) : undefined
}

/** An arm takes all its summaries from the recording or none. The others are left to the stand-in. */
async function whereComplete(recording: Recording, plan: Planned): Promise<RecordedSummaries | undefined> {
  const [model] = recording.models('summarizer')
  if (!model) return undefined
  const { settings, prompt, data } = plan
  const { summaryTokens, shortSummaries } = settings
  const countTokens = rememberCounts(await loadTokenizer(settings))
  const sessions = [...data.sessions]
  const recorded = recording.replies(model, 'summarizer')
  const turnsOf = memoize((session: Session) => toTimeline(session, countTokens).turns)

  /** How many summaries an arm asks for. Nothing if the recording lacks one. */
  async function countSummaries(strategy: Strategy, window: number): Promise<number | undefined> {
    let summaries = 0
    for (let repeat = 1; repeat <= settings.repeats; repeat++) {
      const summarize: Setting['summarize'] = async (request) => {
        summaries++
        return recorded(toModelRequest(request, { prompt, summaryTokens, repeat, countTokens })).text
      }
      for (const session of sessions) {
        const capacity = window - settings.outputReserve - countTokens(session.system ?? '')
        if (capacity <= 0) continue
        const memory = strategy.start({ capacity, countTokens, prompt, summaryTokens, shortSummaries, summarize })
        // Of the built-in strategies, only those that summarise say so.
        if (!memory.hasNoEffects) return 0
        try {
          for (const turn of turnsOf(session)) await memory.observe(turn)
        } catch (error) {
          if (error instanceof CallFailed) return undefined
          throw error
        }
      }
    }
    return summaries
  }

  let isUsed = false
  const strategies: RunSettings['strategies'] = []
  for (const { choice, settings: own } of plan.strategies) {
    // Only ours are played here: users' code may have effects of its own.
    const builtIn = typeof choice.use === 'string' ? BUILT_IN.find(({ name }) => name === own.use) : undefined
    const strategy = builtIn?.with?.(own.parameters) ?? builtIn
    const standInAt: number[] = []
    for (const window of replaysRealCompactions(own) ? [] : settings.windows) {
      const summaries = strategy && (await countSummaries(strategy, window))
      if (summaries === undefined) standInAt.push(window)
      isUsed ||= Boolean(summaries)
    }
    strategies.push(standInAt.length > 0 ? { ...own, standInAt } : own)
  }
  if (!isUsed) return undefined
  return { file: recording.file, settings: { ...settings, strategies, summarizer: recordedSpec(model) } }
}
