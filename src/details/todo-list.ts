import { fieldsOf, stringOf } from '../support/fields.js'
import { oneLine } from '../text/plain-text.js'
import type { TurnToolCall } from '../turns/turn.js'
import { type Detail, LONGEST_DETAIL, type Mask } from './detail.js'
import { isMasked, shorten } from './passages.js'

interface Todo {
  title: string
  description?: string
  status?: string
  /** The call that last worded it. */
  item: TurnToolCall
}

const OPEN_WEIGHT = 0.66
const DONE_WEIGHT = 0.16

/** Follows the agent's own list of tasks: Claude Code's todos and tasks, and Codex's plan. */
export class TodoList {
  /** Tools that write the whole list at once. */
  #written: Todo[] = []
  /** Tools that create and update one task at a time, by id. */
  readonly #tasks = new Map<string, Todo>()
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
  }

  details(): Detail[] {
    return [...this.#written, ...this.#tasks.values()].flatMap(({ title, description, status, item }): Detail[] => {
      if (status === 'deleted' || status === 'cancelled') return []
      const point = shorten(oneLine(this.#mask(title)), LONGEST_DETAIL / 2)
      if (status === 'completed') return [{ kind: 'done', text: point, point, item, weight: DONE_WEIGHT }]
      const more = oneLine(this.#mask(description ?? ''))
      const text = more && !isMasked(more) ? shorten(`${point}: ${more}`, LONGEST_DETAIL) : point
      return [{ kind: 'open-task', text, point, item, weight: OPEN_WEIGHT }]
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
