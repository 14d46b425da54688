import { basename } from 'node:path'
import { bundledDataset } from '../run/load-sessions.js'
import type { DataOptions } from '../run/options.js'
import { prepareSessions } from '../run/prepare-data.js'
import { NEEDED, type Probe, type Session } from '../sessions/session.js'
import { groupBy, unique } from '../support/collections.js'
import { plural } from '../text/figures.js'

const TURNS_OF_PIECES = [7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 6, 6, 6, 6]
const PIECE_OF_TURN = TURNS_OF_PIECES.flatMap((turns, piece) => Array.from({ length: turns }, () => piece))

/** A session of 94 turns as 14 conversations, each with the probes that it can answer. Any other gives none. */
export function cutSession(session: Session, warn?: (message: string) => void): Session[] {
  const { version, id, system, messages, probes = [] } = session
  const pieceOf = new Map<string, number | undefined>()
  let turns = 0
  for (const [place, message] of messages.entries()) {
    for (const item of [message, ...(message.toolCalls ?? [])]) pieceOf.set(item.id, PIECE_OF_TURN[turns])
    if (message.role === 'assistant' || place === messages.length - 1) turns++
  }
  if (turns !== PIECE_OF_TURN.length) return []

  const askedIn = ({ after }: Probe): number | undefined =>
    after === undefined ? PIECE_OF_TURN.at(-1) : pieceOf.get(after)
  const homeOf = (probe: Probe): number | undefined => {
    // What the whole history does not say, no piece of it says.
    if (probe.answers.length === 0 && probe.statement === undefined) return askedIn(probe)
    const [home, ...more] = unique(probe.evidence.map((cited) => pieceOf.get(cited)))
    // A needed probe is about the turn that follows it, so it cannot be moved.
    return more.length > 0 || (probe.kind === NEEDED && home !== askedIn(probe)) ? undefined : home
  }
  const probesOf = groupBy(probes, homeOf)
  const homeless = probesOf.get(undefined)
  if (homeless) {
    warn?.(
      `Session "${id}": no one piece of the cut holds all that is needed for ${plural(homeless.length, 'probe')}, ` +
        `asked only of the whole: ${homeless.map((probe) => probe.id).join(', ')}.`,
    )
  }
  return TURNS_OF_PIECES.map((_, piece) => ({
    version,
    id: `${id}-cut-${String(piece + 1).padStart(2, '0')}`,
    system,
    messages: messages.filter((message) => pieceOf.get(message.id) === piece),
    probes: (probesOf.get(piece) ?? []).map((probe) =>
      askedIn(probe) === piece ? probe : { ...probe, after: undefined },
    ),
  }))
}

export const CORPORA = ['whole', 'cut', 'others'] as const
export type Corpus = (typeof CORPORA)[number]

export interface Corpora {
  sessions: Session[]
  /** By session id. */
  corpusOf: Map<string, Corpus>
  /** The id of each session that was cut, and those of its pieces. */
  families: string[][]
}

const BUNDLED_ORIGINAL = 'sdk-docs-questions'

/** Each 94-turn session both whole and cut, and the others as they are. `limit` counts sessions before the cut. */
export async function loadCorpora(options: DataOptions): Promise<Corpora> {
  const bundled = !options.paths?.length && !options.sessions
  const paths = bundled ? originalFirst(bundledDataset()) : options.paths
  const corpora: Corpora = { sessions: [], corpusOf: new Map(), families: [] }
  const add = (session: Session, corpus: Corpus): void => {
    corpora.sessions.push(session)
    corpora.corpusOf.set(session.id, corpus)
  }
  // Probes are settled before the cut, so that the whole and its pieces are asked the same questions.
  for await (const session of prepareSessions({ ...options, paths })) {
    const pieces = bundled && session.id !== BUNDLED_ORIGINAL ? [] : cutSession(session, options.onWarning)
    add(session, pieces.length > 0 ? 'whole' : 'others')
    for (const piece of pieces) add(piece, 'cut')
    if (pieces.length > 0) corpora.families.push([session, ...pieces].map(({ id }) => id))
  }
  return corpora
}

/** So that a run with any `limit` has the session that the claims are about. */
function originalFirst(files: readonly string[]): string[] {
  const isOriginal = (file: string): boolean => basename(file, '.json') === BUNDLED_ORIGINAL
  return [...files.filter(isOriginal), ...files.filter((file) => !isOriginal(file))]
}
