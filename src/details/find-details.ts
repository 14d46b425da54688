import { isToolCall, type Turn, type TurnMessage, type TurnToolCall } from '../turns/turn.js'
import { actionOf, approvedPlanIn, branchIn, changesBranch, isRefused, refusalOf, workDoneBy } from './calls.js'
import { type Detail, isUsers, type Mask } from './detail.js'
import { lifts, mayOverrule, retractsLast, subjectOf, takesBack } from './instructions.js'
import { isMasked } from './passages.js'
import { rankAgents, rankPlan, rankUsers } from './rank-passages.js'
import { TodoList } from './todo-list.js'
import { isHarnessText } from './typed-text.js'

const REQUEST_WEIGHT = 0.65
/** What the agent says between tool calls is its state of mind. The end of its reply says what came of it. */
const MID_WORK_SHARE = 0.7
/** The first words of a history have lost this share of their weight by its end. Rules and open tasks do not age. */
const AGEING = 0.4
/** Only the newest rules and tasks are compared with later words, which keeps a long session linear. */
const MOST_COMPARED = 200

/** Finds the details that matter in a history, one turn at a time and with no model. */
export class DetailFinder {
  /** By their text, so that words which are said again count once. */
  readonly #details = new Map<string, Detail>()
  /** By their subject, so that a rule replaces its opposite. */
  readonly #rules = new Map<string, Detail>()
  readonly #postponed: Detail[] = []
  /** By what they would have done, since the user may allow it later. */
  readonly #refusals = new Map<string, Detail[]>()
  readonly #todos: TodoList
  readonly #mask: Mask
  /** The details of the user's last message. */
  #prompt: Detail[] = []
  #isAnswered = true
  #branch: Detail | undefined
  #itemsSeen = 0

  /** Give `maskSecrets` wherever details are shown or stored. It is not the default, as an agent needs none of its rules. */
  constructor(mask: Mask) {
    this.#mask = mask
    this.#todos = new TodoList(mask)
  }

  /** Takes the session's next turn. Secrets are masked before a text is cut up, since a piece of one cannot be recognised. */
  observe({ items }: Pick<Turn, 'items'>): void {
    const endsReply = !items.some(isToolCall)
    for (const item of items) {
      this.#itemsSeen = item.position + 1
      if (isToolCall(item)) this.#observeCall(item)
      else if (item.role === 'user') this.#observeUser(item)
      else if (item.role === 'assistant') this.#observeAgent(item, endsReply)
    }
  }

  /** The details that stand after the turns so far, best first. Of equals, the newer comes first. */
  standing(limit = Infinity): Detail[] {
    const request = this.#isAnswered ? undefined : requestIn(this.#prompt)
    return [...this.#details.values(), ...this.#todos.details(), ...(this.#branch ? [this.#branch] : [])]
      .filter(({ text }) => !isMasked(text))
      .map((one): Detail => (one === request ? { ...one, kind: 'open-task', weight: REQUEST_WEIGHT } : this.#aged(one)))
      .sort((a, b) => b.weight - a.weight || b.item.position - a.item.position)
      .slice(0, limit)
  }

  #aged(detail: Detail): Detail {
    if (detail.kind === 'instruction' || detail.kind === 'open-task') return detail
    const age = 1 - detail.item.position / this.#itemsSeen
    return { ...detail, weight: detail.weight * (1 - AGEING * age) }
  }

  #observeUser(item: TurnMessage): void {
    if (isHarnessText(item.content)) return
    const found = rankUsers(this.#mask(item.content)).map((one, place) => ({ ...one, item, place }))
    if (retractsLast(item.content)) this.#remove(this.#prompt)
    for (const { kind, text } of found) {
      if (kind === 'instruction' || !(takesBack(text) || mayOverrule(text))) continue
      this.#remove([...this.#rules.values()].slice(-MOST_COMPARED).filter((rule) => lifts(text, rule.text)))
    }
    this.#add(found)
    for (const one of found) {
      if (one.kind === 'instruction') this.#addRule(one)
      if (one.kind === 'open-task') this.#postponed.push(one)
    }
    this.#prompt = found
    this.#isAnswered = false
  }

  #addRule(rule: Detail): void {
    const words = subjectOf(rule.text)
    const subject = words.length > 1 ? words.join(' ') : rule.text
    const earlier = this.#rules.get(subject)
    if (earlier && earlier.item !== rule.item) this.#remove([earlier])
    this.#rules.set(subject, rule)
  }

  #observeAgent(item: TurnMessage, endsReply: boolean): void {
    if (item.content === '') return
    const share = endsReply ? 1 : MID_WORK_SHARE
    const found = rankAgents(this.#mask(item.content)).map((one, place) => ({
      ...one,
      item,
      place,
      weight: one.weight * share,
    }))
    this.#add(found)
    this.#isAnswered = endsReply
    if (this.#postponed.length === 0) return
    for (const { kind, text } of found)
      if (kind === 'done')
        this.#remove(this.#postponed.slice(-MOST_COMPARED).filter((task) => finishes(text, task.point)))
  }

  #observeCall(item: TurnToolCall): void {
    if (isRefused(item)) {
      const refusal = refusalOf(item, this.#mask)
      this.#refusals.set(actionOf(item), refusal)
      this.#add(refusal)
      return
    }
    if (this.#refusals.size > 0) this.#remove(this.#refusals.get(actionOf(item)) ?? [])
    this.#todos.observe(item)
    this.#branch = branchIn(item, this.#mask) ?? (changesBranch(item) ? undefined : this.#branch)
    this.#add(workDoneBy(item, this.#mask))
    const plan = approvedPlanIn(item)
    if (plan) this.#add(rankPlan(this.#mask(plan)).map((one, place) => ({ ...one, item, place })))
  }

  #add(found: readonly Detail[]): void {
    for (const one of found) {
      // The agent's echo of a rule must not take the rule's place.
      const earlier = this.#details.get(one.text)
      if (!earlier || !isUsers(earlier) || isUsers(one)) this.#details.set(one.text, one)
    }
  }

  #remove(ended: readonly Detail[]): void {
    for (const one of ended) if (this.#details.get(one.text) === one) this.#details.delete(one.text)
  }
}

/** What a message asks for. Where no wording shows that, as in most languages, it is how the message opens. */
function requestIn(prompt: readonly Detail[]): Detail | undefined {
  return prompt.find(({ kind }) => kind === 'decision') ?? prompt.find(({ kind }) => kind === 'fact')
}

/** A report of finished work names at least half of the task. */
function finishes(report: string, task: string): boolean {
  const [done, subject] = [subjectOf(report), subjectOf(task)]
  return subject.filter((word) => done.includes(word)).length >= Math.max(2, subject.length / 2)
}
