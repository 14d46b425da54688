import { SUMMARY_HEADING } from '../../core/assemble-compacted-turns.js'
import { COMPACTION_SYSTEM_PROMPT } from '../../core/index.js'
import { SUMMARY_TOKENS, summaryRequest } from '../../core/summarise-turns.js'
import { neutralRequest, sizeNote } from '../../models/summary-text.js'
import { sum } from '../../support/collections.js'
import { splitToTokens } from '../../text/tokenizer.js'
import { itemsOf, type Turn } from '../../turns/turn.js'
import { defineStrategy } from '../define-strategy.js'
import { fitToBudget, layOut } from '../fit-to-budget.js'
import type { Context, Omission, Setting } from '../strategy.js'

export const ROLLING_DEFAULTS = {
  /** The share of its room at which it fires. The rest is left for the query. */
  triggerShare: 0.9,
  /** The share that the newest turns may keep word for word when it fires. */
  keepShare: 0.2,
  /** A summary's size, which the summarizer is told; 0 leaves it to the run. It gets at most a third of the room. */
  summaryTokens: 0,
}

const LONGEST_SUMMARY = 16_000

/** In a small window, requests that fit it would be so short that the prior summary made up most of each. */
const LEAST_HISTORY_IN_A_REQUEST = 2000

/** A summary of the turns covered so far, and the turns since, together within `room` tokens. */
export class RollingSummary {
  uncovered: Turn[] = []
  summary: Context['summary']
  private text = ''
  private calls = 0
  private uncoveredTokens = 0
  private readonly covered: Omission[] = []
  private readonly prompt: string
  private readonly allowance: number
  private readonly sizeNote: string

  constructor(
    private readonly setting: Setting,
    private readonly parameters: typeof ROLLING_DEFAULTS,
    private readonly room: number,
  ) {
    this.prompt = setting.prompt ?? COMPACTION_SYSTEM_PROMPT
    const { summaryTokens, shortSummaries } = setting
    const given = parameters.summaryTokens || summaryTokens
    const size = given ?? (shortSummaries ? SUMMARY_TOKENS : LONGEST_SUMMARY)
    this.allowance = Math.max(1, Math.min(size, Math.floor(room / 3)))
    const isStated = shortSummaries ? summaryTokens || this.allowance < SUMMARY_TOKENS : given
    this.sizeNote = isStated ? sizeNote(this.allowance) : ''
  }

  /** If the summarizer fails, the turn stays uncovered and the next call tries again. */
  async observe(turn: Turn): Promise<void> {
    this.uncoveredTokens += this.weigh(turn, this.uncovered.at(-1))
    this.uncovered.push(turn)
    const used = this.uncoveredTokens + this.setting.countTokens(this.summary?.block ?? '')
    if (used <= this.room * this.parameters.triggerShare) return

    let kept = 0
    const lastToCover = this.uncovered.findLastIndex((one) => {
      kept += this.weigh(one)
      return kept > this.room * this.parameters.keepShare
    })
    if (lastToCover >= 0) await this.cover(lastToCover + 1)
  }

  omissions(): readonly Omission[] {
    return this.covered
  }

  private async cover(count: number): Promise<void> {
    const turns = this.uncovered.slice(0, count)
    const firstCall = this.calls + 1
    const requests = this.inRequests(turns)
    const write = this.setting.shortSummaries ? summaryRequest : neutralRequest
    let text = this.text
    for (const history of requests) {
      this.calls++
      const request = { system: this.prompt, text: write(history, text) + this.sizeNote, maxTokens: this.allowance }
      text = (await this.setting.summarize(request)).trim()
      if (!text) throw new Error('The summarizer gave an empty summary, which would erase the history.')
    }

    this.text = text
    this.summary = { block: `${SUMMARY_HEADING}${text}\n`, coveredTurns: (this.summary?.coveredTurns ?? 0) + count }
    this.uncovered = this.uncovered.slice(count)
    this.uncoveredTokens = sum(this.uncovered.map((turn, index) => this.weigh(turn, this.uncovered[index - 1])))
    this.covered.push({
      items: itemsOf(turns),
      cause: 'dropped-by-summarizer',
      detail: 'The summarizer was shown it in parts, and left it out.',
      shownIn: requests.map((_, index) => firstCall + index),
    })
  }

  /** The tokens of history in the first of a compaction's requests, and in any later one, which holds a new summary. */
  private historyLimits(): [first: number, later: number] {
    const { countTokens, capacity, shortSummaries } = this.setting
    // A model's allowance is a ceiling that few summaries reach. Room for all of it would split every compaction in two.
    const reply = shortSummaries ? this.allowance : Math.min(this.allowance, Math.floor(capacity / 10))
    const beside = (prior: number): number =>
      Math.max(LEAST_HISTORY_IN_A_REQUEST, capacity - countTokens(this.prompt) - prior - reply)
    return [beside(shortSummaries ? this.allowance : countTokens(this.text)), beside(this.allowance)]
  }

  /** The turns' whole text, in as few parts as fit. */
  private inRequests(turns: readonly Turn[]): string[] {
    const { countTokens } = this.setting
    const [first, later] = this.historyLimits()
    const requests: string[] = []
    let open = ''
    let used = 0
    for (const block of layOut(itemsOf(turns))) {
      for (const piece of splitToTokens(block, later, countTokens)) {
        if (open && used + countTokens(piece) > (requests.length === 0 ? first : later)) {
          requests.push(open)
          open = ''
          used = 0
        }
        open += piece
        used += countTokens(piece)
      }
    }
    return [...requests, open]
  }

  private weigh(turn: Turn, before?: Turn): number {
    return sum(layOut(turn.items, before?.items.at(-1)?.dateLine).map((block) => this.setting.countTokens(block)))
  }
}

const description = 'Compact as real agents do it: it summarizes whole turns, when the budget needs it.'

export const compactRolling = defineStrategy(
  'compact-rolling',
  ROLLING_DEFAULTS,
  (setting, parameters) => {
    const rolling = new RollingSummary(setting, parameters, setting.capacity)
    return {
      observe: (turn) => rolling.observe(turn),
      ignoresQuery: true,
      hasNoEffects: true,
      assemble(_query, budget) {
        const { uncovered, summary } = rolling
        // Only a long query makes this shed anything.
        const { blocks, refused, shed } = fitToBudget(uncovered, budget, setting.countTokens, summary?.block)
        return { blocks, refused, summary, omissions: () => [shed(), ...rolling.omissions()] }
      },
    }
  },
  { description },
)
