import { join } from 'node:path'
import type { DataOptions } from '../../src/run/options.js'
import { prepareSessions } from '../../src/run/prepare-data.js'
import { NEEDED, type Session } from '../../src/sessions/session.js'
import { asVersion1 } from '../../src/store/migrations/sessions.js'
import { readLabelled } from '../audit-accuracy/labels.js'

export interface Data {
  sessions: Session[]
  windows: number[]
  /** Each gets a row at each window. */
  parts: { name: string; has(session: string, probe?: string): boolean }[]
}

async function prepared(options: DataOptions): Promise<Session[]> {
  const sessions: Session[] = []
  for await (const session of prepareSessions({ ...options, jobs: 1 })) sessions.push(session)
  return sessions.sort((a, b) => (a.id < b.id ? -1 : 1))
}

/** Every third session, in the order of their ids, is held out. */
function split(name: string, all: Session[]): Data['parts'] {
  const heldOut = new Set(all.filter((_, index) => index % 3 === 2).map(({ id }) => id))
  return [
    { name, has: () => true },
    { name: `${name}, held out`, has: (id) => heldOut.has(id) },
  ]
}

export async function bundled(): Promise<Data> {
  const all = await prepared({})
  const first = new Set(
    all.map(asVersion1).flatMap(({ id, probes = [] }) => probes.map((probe) => `${id} ${probe.id}`)),
  )
  const isFirstSet = (id: string, probe?: string): boolean => first.has(`${id} ${probe}`)
  const parts = split('Bundled, first set', all)
  const second = { name: 'Bundled, second set', has: (id: string, probe?: string) => !isFirstSet(id, probe) }
  const ofFirstSet = parts.map(({ name, has }) => ({
    name,
    has: (id: string, probe?: string) => has(id) && (probe === undefined || isFirstSet(id, probe)),
  }))
  return { sessions: all, windows: [8192], parts: [...ofFirstSet, second] }
}

/** With their labelled questions, and the `needed` probes that would be mined without those. */
export async function real(folder: string): Promise<Data> {
  const labelled = readLabelled(folder).map(({ session }) => session)
  const mined = await prepared({ sessions: labelled.map((session) => ({ ...session, probes: undefined })) })
  const all = labelled.map((session, index) => {
    const needed = mined[index]?.probes?.filter(({ kind }) => kind === NEEDED) ?? []
    return { ...session, probes: [...(session.probes ?? []), ...needed] }
  })
  return { sessions: all, parts: split('Claude Code, labelled', all), windows: [8192, 32_768] }
}

/** Nothing was tuned on these. */
export async function* others(folder: string): AsyncGenerator<Data> {
  const sources = [
    { name: 'Claude Code, mined', path: 'real-compactions/unlabelled.jsonl', windows: [8192, 32_768] },
    { name: 'Claude Code transcripts, mined', path: 'claude-code', windows: [32_768] },
    { name: 'LoCoMo', path: 'locomo/locomo-first5.json', windows: [2048, 8192] },
  ]
  for (const { name, path, windows } of sources) {
    yield { sessions: await prepared({ paths: [join(folder, path)] }), windows, parts: [{ name, has: () => true }] }
  }
}
