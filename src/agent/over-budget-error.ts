import { InputError } from '../support/errors.js'

/** What is always kept passes the budget by itself. */
export class OverBudgetError extends InputError {
  constructor(
    readonly needed: number,
    readonly budget: number,
  ) {
    super(
      `The system prompt, the last human message and the newest call take ${needed} tokens, even with their results left out, and the budget is ${budget}. Raise the budget, or shorten them.`,
    )
  }
}
