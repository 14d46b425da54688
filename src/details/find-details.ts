import { isToolCall, type Turn, type TurnMessage, type TurnToolCall } from '../turns/turn.js'
import type { Detail, Found, Mask, Said } from './detail.js'
import { fromAgent, nextStep } from './sources/from-agent.js'
import { fromAnswer, fromForm } from './sources/from-answer.js'
import {
  actionOf,
  branchIn,
  changesBranch,
  fromApprovedPlan,
  fromCall,
  fromRefusal,
  isRefused,
} from './sources/from-call.js'
import { fromUser } from './sources/from-user.js'
import { TodoList } from './sources/todo-list.js'
import { StandingDetails } from './standing-details.js'
import { AGENT } from './wording/agent-cues.js'
import { isMasked, passagesOf } from './wording/passages.js'
import { wordCount } from './wording/substance.js'
import { isHarnessText } from './wording/typed-text.js'
import { USER } from './wording/user-cues.js'

/** An answer with more content words than this says something besides what it picks. */
const WORDS_OF_A_PICK = 3
const PROMISED_WEIGHT = 0.8
/** A reply that is longer than this does more than acknowledge. */
const LONGEST_PROMISE = 300

/** Finds the details that matter in a history, one turn at a time and with no model. */
export class DetailFinder {
  readonly #standing = new StandingDetails()
  readonly #todos: TodoList
  readonly #mask: Mask
  /** The agent's last words, until the user has answered them. */
  #reply: Said | undefined
  /** The user's last words. */
  #prompt: TurnMessage | undefined
  /** The one detail of those words, until the agent has answered. */
  #onlyRemark: Found | undefined
  #isWorking = false
  #nextStep: Found | undefined
  #branch: Found | undefined
  /** Waits for the user's next words. */
  #refused: TurnToolCall | undefined
  /** By what they would have done, since the user may allow it later. */
  readonly #refusals = new Map<string, TurnToolCall>()

  /** Give `maskSecrets` wherever details are shown or stored. It is not the default, as an agent needs none of its rules. */
  constructor(mask: Mask) {
    this.#mask = mask
    this.#todos = new TodoList(mask)
  }

  /** Takes the session's next turn. */
  observe({ items }: Turn): void {
    for (const item of items) {
      if (isToolCall(item)) this.#observeCall(item)
      else if (item.role === 'user') this.#observeUser(this.#saidIn(item))
      else if (item.role === 'assistant') this.#observeAgent(this.#saidIn(item), !items.some(isToolCall))
    }
  }

  /** The details that stand after the turns so far, best first. Of equals, the newer comes first. */
  standing(limit = Number.POSITIVE_INFINITY): Detail[] {
    const waiting = [
      this.#nextStep ?? [],
      this.#branch ?? [],
      this.#refused ? fromRefusal(this.#refused, this.#mask) : [],
    ].flat()
    return [...this.#standing.details(), ...this.#todos.details(), ...waiting]
      .filter(({ text, weight }) => weight > 0 && !isMasked(text))
      .sort((a, b) => b.weight - a.weight || b.item.position - a.item.position)
      .slice(0, limit)
  }

  /** Secrets are masked before a text is cut up, since a piece of one cannot be recognised. */
  #saidIn(item: TurnMessage): Said {
    return { item, words: this.#mask(item.content) }
  }

  #observeUser(said: Said): void {
    if (isHarnessText(said.words)) return
    const reply = this.#reply
    const choices = fromForm(said)
    const found = choices.length > 0 ? choices : fromUser(said)
    // Some agents answer in the message that makes their last call, so only the next request shows that they had ended.
    if (reply && this.#isWorking && found.some(({ whileOpen }) => whileOpen)) this.#endReply()
    if (this.#refused) this.#standing.add(fromRefusal(this.#refused, this.#mask, said))
    else if (this.#prompt && USER.retraction.test(said.words)) this.#standing.withdraw(this.#prompt)
    if (reply && USER.denial.test(said.words)) this.#standing.withdraw(reply.item, ({ kind }) => kind === 'fact')
    const answered = reply ? fromAnswer(said, reply) : []
    const isOnlyPick = answered.length > 0 && wordCount(said.words) <= WORDS_OF_A_PICK
    this.#add([...answered, ...found.filter(({ kind }) => !isOnlyPick || kind === 'instruction')])
    this.#prompt = said.item
    this.#onlyRemark = found.length === 1 && found[0]?.kind !== 'instruction' ? found[0] : undefined
    this.#reply = this.#refused = this.#nextStep = undefined
  }

  #observeAgent(said: Said, endsReply: boolean): void {
    const { item, words } = said
    if (words === '') return
    if (this.#onlyRemark && words.length <= LONGEST_PROMISE && AGENT.promise.test(words))
      this.#promote(this.#onlyRemark)
    this.#onlyRemark = undefined
    const passages = passagesOf(words)
    if (endsReply) this.#endReply()
    else this.#isWorking = true
    const found = fromAgent(passages, item, endsReply)
    this.#add(found)
    if (endsReply) for (const { kind, point } of found) if (kind === 'done') this.#todos.finish(point)
    this.#nextStep = endsReply ? undefined : nextStep(passages, item)
    this.#reply = said
  }

  /** However a remark was worded, it is a standing instruction when the agent promises to keep to it. */
  #promote({ text, item }: Found): void {
    this.#standing.withdraw(item)
    this.#standing.add({ kind: 'instruction', text, point: text, item, weight: PROMISED_WEIGHT })
  }

  #endReply(): void {
    this.#standing.endReply()
    this.#todos.endReply()
    this.#isWorking = false
  }

  #observeCall(item: TurnToolCall): void {
    if (isRefused(item)) {
      this.#refused ??= item
      this.#refusals.set(actionOf(item), item)
      return
    }
    const allowed = this.#refusals.size > 0 ? this.#refusals.get(actionOf(item)) : undefined
    if (allowed) this.#standing.withdraw(allowed)
    this.#todos.observe(item)
    this.#branch = branchIn(item, this.#mask) ?? (changesBranch(item) ? undefined : this.#branch)
    this.#add(fromCall(item, this.#mask))
    this.#add(fromApprovedPlan(item, this.#mask))
  }

  #add(found: readonly Found[]): void {
    for (const one of found) this.#standing.add(one)
  }
}
