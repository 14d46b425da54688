import * as type from './value-types.js'

/** Only `audit` has it. It reads no config and stores no run, so this stands outside the table. */
export const DETAILS = {
  type: type.whole(1),
  default: 80,
  flag: '--details <n>',
  help: 'the most details to look for in one compaction',
} as const
