import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { checkSession } from '../../src/sessions/check-session.js'
import { readSessions } from '../../src/sessions/read/read-sessions.js'
import type { Probe, Session } from '../../src/sessions/session.js'
import { InputError } from '../../src/support/errors.js'
import { normalise } from '../../src/text/normalise.js'
import { toTimeline } from '../../src/turns/timeline.js'
import {
  COMMITTED_SET,
  type LabelRow,
  readLabelRows,
  readQuestions,
  readSources,
  type Source,
} from './committed-set.js'

export interface BuiltSet {
  labelled: Session[]
  unlabelled: Session[]
  /** Each session or probe that is left out, and why. */
  missing: string[]
}

/** Reads each listed transcript from the objects of a clone, whatever is checked out there, and attaches its probes. */
export async function buildSet(clone: string, warn: (message: string) => void, set = COMMITTED_SET): Promise<BuiltSet> {
  const [sources, questions, labels] = [readSources(set), readQuestions(set), readLabelRows(set)]
  checkClone(clone, sources)
  const built: BuiltSet = { labelled: [], unlabelled: [], missing: [] }
  for (const source of sources) {
    const isOwn = ({ session }: { session: string }): boolean => session === source.session
    try {
      const session = await importTranscript(clone, source, warn)
      const probes = questions.filter(isOwn).map(({ session: _, ...probe }) => probe)
      if (probes.length === 0) {
        built.unlabelled.push(session)
        continue
      }
      const faultOf = faultFinder(session, labels.filter(isOwn))
      const sound = probes.filter((probe) => {
        const fault = faultOf(probe)
        if (fault) built.missing.push(`${session.id}, probe ${probe.id}: ${fault}`)
        return !fault
      })
      if (sound.length === 0) continue
      checkSession({ ...session, probes: sound }, source.path)
      built.labelled.push({ ...session, probes: sound })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      built.missing.push(`${source.session}: ${error.message}`)
    }
  }
  return built
}

function git(clone: string, ...args: string[]): Buffer | undefined {
  const { status, stdout, error } = spawnSync('git', ['-C', clone, ...args], { maxBuffer: Infinity })
  if (error) throw new InputError(`git could not be run (${error.message}). Install it, or put it on the PATH.`)
  return status === 0 ? stdout : undefined
}

function checkClone(clone: string, sources: readonly Source[]): void {
  if (!git(clone, 'rev-parse', '--git-dir')) {
    throw new InputError(`${clone} is not a git repository. Name your clone of ${sources[0]?.repo}.`)
  }
  const absent = sources.find(({ commit }) => !git(clone, 'cat-file', '-e', `${commit}^{commit}`))
  if (absent) {
    throw new InputError(
      `${clone} lacks commit ${absent.commit} of ${absent.repo}, which is on its branch of checkpoints. ` +
        `Fetch it there: git fetch origin ${absent.commit}`,
    )
  }
}

async function importTranscript(
  clone: string,
  { session: id, commit, path }: Source,
  warn: (message: string) => void,
): Promise<Session> {
  const bytes = git(clone, 'cat-file', 'blob', `${commit}:${path}`)
  if (!bytes) throw new InputError(`${path} is not in commit ${commit.slice(0, 7)}.`)
  const dir = mkdtempSync(join(tmpdir(), 'bothways-'))
  const file = join(dir, `${id}.jsonl`)
  try {
    writeFileSync(file, bytes)
    const sessions: Session[] = []
    for await (const { session } of readSessions([file], { warn: (text) => warn(text.replaceAll(file, path)) })) {
      sessions.push(session)
    }
    const [session, ...more] = sessions
    if (!session || more.length > 0) throw new InputError(`${path} holds ${sessions.length} sessions, not one.`)
    return { ...session, id }
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message.replaceAll(file, path)) : error
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}

/** Message ids are counted, so an importer that numbered them otherwise would still have them all: the text is checked too. */
function faultFinder(session: Session, labels: readonly LabelRow[]): (probe: Probe) => string | undefined {
  const { byId } = toTimeline(session, () => 0)
  return ({ id, evidence, answers, after = '' }) => {
    const unknown = [...evidence, after].find((cited) => !byId.has(cited))
    if (unknown !== undefined) return `the transcript has no ${unknown}.`
    const said = normalise(evidence.map((cited) => byId.get(cited)?.text).join('\n'))
    if (!answers.some((answer) => said.includes(normalise(answer))))
      return `no answer stands in ${evidence.join(', ')}.`
    const number = Number(labels.find(({ probe }) => probe === id)?.compaction)
    const compaction = session.compactions?.[number - 1]
    if (!compaction?.summary) return `the transcript has no summary for compaction ${number}.`
    const placeOf = (cited: string): number => session.messages.findIndex((message) => message.id === cited)
    if (placeOf(after) !== placeOf(compaction.after) + 1) return `${after} does not follow compaction ${number}.`
    return undefined
  }
}
