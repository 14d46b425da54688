import { basename } from 'node:path'
import type { DataOptions } from '../run/options.js'
import { bundledDataset } from '../run/plan/load-sessions.js'
import { prepareSessions } from '../run/plan/prepare-data.js'
import type { Session } from '../sessions/session.js'
import { cutSession } from './cut-session.js'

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
