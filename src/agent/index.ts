// `bothways/agent`. It runs inside other people's agents, so it loads no SDK, command or report.
export type { FormatName } from '../messages/message-format.js'
export type { SteadyParameters } from '../strategies/steady/planner.js'
export { InputError } from '../support/errors.js'
export type { ContextManagerOptions } from './context-manager.js'
export { type ContextManager, contextManager } from './context-manager.js'
export { OverBudgetError } from './plan-request.js'
export type { SearchTools } from './search-tool.js'
