import { fieldsOf, stringOf } from '../../support/fields.js'
import { oneLine } from '../../text/plain-text.js'
import type { TurnToolCall } from '../../turns/turn.js'
import { type Detail, LONGEST_DETAIL, type Mask } from '../detail.js'
import { finishes, subjectOf } from '../subject.js'
import { isMasked, shorten } from '../wording/passages.js'
import { USER } from '../wording/user-cues.js'

interface Todo {
  title: string
  description?: string
  status?: string
  /** The call that last worded it. */
  item: TurnToolCall
}

const OPEN_WEIGHT = 0.66
const CHORE_WEIGHT = 0.4
const DONE_WEIGHT = 0.16
/** Agents forget to tick tasks off, so a list keeps this share of its weight with each reply that leaves it untouched. */
const FADING = 0.9
const LEAST_FRESHNESS = 0.5
/** Tasks of one list are worded alike, so a report has to name nearly all of one. */
const NAMED_SHARE = 0.8
/** Only the newest tasks are compared with a report, which keeps a long session linear. */
const MOST_TICKED = 30

/** Follows the agent's own list of tasks: Claude Code's todos and tasks, and Codex's plan. */
export class TodoList {
  /** Tools that write the whole list at once. */
  #written: Todo[] = []
  /** Tools that create and update one task at a time, by id. */
  readonly #tasks = new Map<string, Todo>()
  #freshness = 1
  readonly #mask: Mask

  constructor(mask: Mask) {
    this.#mask = mask
  }

  observe(item: TurnToolCall): void {
    const args = fieldsOf(item.args)
    const list = args.todos ?? (item.tool === 'update_plan' ? args.plan : undefined)
    if (Array.isArray(list)) this.#written = list.flatMap((entry) => toTodo(entry, item) ?? [])
    else if (item.tool === 'TaskCreate') this.#create(item)
    else if (item.tool === 'TaskUpdate') this.#update(String(args.taskId), item)
    else return
    this.#freshness = 1
  }

  /** Ticks off the tasks that this report of finished work names. */
  finish(report: string): void {
    const open = [...this.#written, ...this.#tasks.values()].filter(
      ({ status }) => status === 'pending' || status === 'in_progress',
    )
    if (open.length === 0) return
    const done = subjectOf(report)
    for (const todo of open.slice(-MOST_TICKED))
      if (finishes(done, subjectOf(todo.title), NAMED_SHARE)) todo.status = 'completed'
  }

  endReply(): void {
    this.#freshness = Math.max(LEAST_FRESHNESS, this.#freshness * FADING)
  }

  details(): Detail[] {
    return [...this.#written, ...this.#tasks.values()].flatMap(({ title, description, status, item }): Detail[] => {
      if (status === 'deleted' || status === 'cancelled') return []
      const point = shorten(oneLine(this.#mask(title)), LONGEST_DETAIL / 2)
      const isChore = USER.chore.test(title.replace(/^(?:task|step) \d+: /i, ''))
      if (status === 'completed')
        return isChore ? [] : [{ kind: 'done', text: point, point, item, weight: DONE_WEIGHT }]
      const more = oneLine(this.#mask(description ?? ''))
      const text = more && !isMasked(more) ? shorten(`${point}: ${more}`, LONGEST_DETAIL) : point
      return [
        { kind: 'open-task', text, point, item, weight: (isChore ? CHORE_WEIGHT : OPEN_WEIGHT) * this.#freshness },
      ]
    })
  }

  #create(item: TurnToolCall): void {
    const id = /#(\w+)/.exec(item.result ?? '')?.[1]
    const todo = toTodo(item.args, item)
    if (id && todo) this.#tasks.set(id, todo)
  }

  #update(id: string, item: TurnToolCall): void {
    const todo = this.#tasks.get(id)
    if (!todo) return
    const { subject, description, status } = fieldsOf(item.args)
    this.#tasks.set(id, {
      title: stringOf(subject) ?? todo.title,
      description: stringOf(description) ?? todo.description,
      status: stringOf(status) ?? todo.status,
      item: subject || description ? item : todo.item,
    })
  }
}

function toTodo(entry: unknown, item: TurnToolCall): Todo | undefined {
  const { content, step, subject, description, status } = fieldsOf(entry)
  const title = stringOf(content ?? step ?? subject ?? description)
  if (!title) return undefined
  return { title, description: subject ? stringOf(description) : undefined, status: stringOf(status), item }
}
