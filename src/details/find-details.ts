import { isToolCall, type Turn, type TurnMessage, type TurnToolCall } from '../turns/turn.js'
import { USER } from './cues.js'
import type { Detail, Found } from './detail.js'
import { fromAgent, nextStep } from './from-agent.js'
import { fromAnswer, fromForm } from './from-answer.js'
import { actionOf, fromCall, fromRefusal, isRefused } from './from-call.js'
import { fromUser } from './from-user.js'
import { passagesOf } from './passages.js'
import { StandingDetails } from './standing-details.js'
import { TodoList } from './todo-list.js'

/** Finds the details that matter in a history, one turn at a time and with no model. */
export class DetailFinder {
  readonly #standing = new StandingDetails()
  readonly #todos = new TodoList()
  /** The agent's last words, until the user has answered them. */
  #reply: TurnMessage | undefined
  /** The user's last words. */
  #prompt: TurnMessage | undefined
  #isWorking = false
  #nextStep: Found | undefined
  /** Waits for the user's next words. */
  #refused: TurnToolCall | undefined
  /** By what they would have done, since the user may allow it later. */
  readonly #refusals = new Map<string, TurnToolCall>()

  /** Takes the session's next turn. */
  observe({ items }: Turn): void {
    for (const item of items) {
      if (isToolCall(item)) this.#observeCall(item)
      else if (item.role === 'user') this.#observeUser(item)
      else if (item.role === 'assistant') this.#observeAgent(item, !items.some(isToolCall))
    }
  }

  /** The details that stand after the turns so far, best first. Of equals, the newer comes first. */
  standing(limit = Number.POSITIVE_INFINITY): Detail[] {
    const waiting = [this.#nextStep ?? [], this.#refused ? fromRefusal(this.#refused) : []].flat()
    return [...this.#standing.details(), ...this.#todos.details(), ...waiting]
      .filter(isFitToShow)
      .sort((a, b) => b.weight - a.weight || b.item.position - a.item.position)
      .slice(0, limit)
  }

  #observeUser(item: TurnMessage): void {
    const reply = this.#reply
    const choices = fromForm(item)
    const found = choices.length > 0 ? choices : fromUser(item)
    // Some agents answer in the message that makes their last call, so only the next request shows that they had ended.
    if (reply && this.#isWorking && found.some(({ whileOpen }) => whileOpen)) this.#endReply()
    if (this.#refused) this.#standing.add(fromRefusal(this.#refused, item))
    else if (this.#prompt && USER.retraction.test(item.content)) this.#standing.withdraw(this.#prompt)
    if (reply && USER.denial.test(item.content)) this.#standing.withdraw(reply, ({ kind }) => kind === 'fact')
    const answered = reply ? fromAnswer(item, reply) : []
    // An answer is quoted in full beside what it picks, so only a rule in it is worth a second detail.
    this.#add(answered.length > 0 ? [...answered, ...found.filter(({ kind }) => kind === 'instruction')] : found)
    this.#prompt = item
    this.#reply = this.#refused = this.#nextStep = undefined
  }

  #observeAgent(item: TurnMessage, endsReply: boolean): void {
    if (item.content === '') return
    const passages = passagesOf(item.content)
    if (endsReply) this.#endReply()
    else this.#isWorking = true
    this.#add(fromAgent(passages, item, endsReply))
    this.#nextStep = endsReply ? undefined : nextStep(passages, item)
    this.#reply = item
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
    this.#add(fromCall(item))
  }

  #add(found: readonly Found[]): void {
    for (const one of found) this.#standing.add(one)
  }
}

/** The details that stand at the end of these turns, best first. */
export function findDetails(turns: readonly Turn[], limit?: number): Detail[] {
  const finder = new DetailFinder()
  for (const turn of turns) finder.observe(turn)
  return finder.standing(limit)
}

function isFitToShow({ text }: Detail): boolean {
  return !text.includes('REDACTED')
}
