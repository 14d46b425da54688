import { groupBy } from '../../support/collections.js'
import { type Change, JUDGED_GROUPS, type JudgedGroup } from './comparison.js'
import { changeOf, type Pair } from './pair-probes.js'

/** Some of the judged probes, whose change is shown by itself. */
export interface Part {
  by: 'group' | 'source' | 'kind'
  key: string
  /** As a sentence names it. */
  name: string
  pairs: readonly Pair[]
  change: Change
  /** A user can least afford to lose these, so it takes less to fail on them. */
  isVital: boolean
}

const INSTRUCTION = 'instruction'
export const USERS_WORDS = "the user's words"
export const GROUP_NAMES: Record<JudgedGroup, string> = {
  question: 'questions',
  statement: 'statements',
  needed: 'needed values',
}

export function partsOf(pairs: readonly Pair[]): Part[] {
  const part = (by: Part['by'], key: string, name: string, own: readonly Pair[]): Part | [] => {
    const change = changeOf(own)
    return change ? { by, key, name, pairs: own, change, isVital: by === 'source' || key === INSTRUCTION } : []
  }
  const groups = groupBy(pairs, ({ is }) => is.group)
  const withKind = groups.size > 1 ? pairs.filter(({ is }) => is.group !== 'needed') : pairs
  return [
    part(
      'source',
      'user',
      USERS_WORDS,
      pairs.filter(({ was, is }) => is.fromUser || was.fromUser),
    ),
    ...[...groupBy(withKind, ({ is }) => is.kind)].map(([kind, own]) => part('kind', kind, `the kind "${kind}"`, own)),
    ...JUDGED_GROUPS.map((group) => part('group', group, GROUP_NAMES[group], groups.get(group) ?? [])),
  ].flat()
}
