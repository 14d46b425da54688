import * as type from './value-types.js'

/** Only `restore` has it. The default is all that Claude Code sends of a hook's text. */
export const CHARS = {
  type: type.whole(1),
  default: 10_000,
  flag: '--chars <n>',
  help: 'the most characters to print',
} as const
