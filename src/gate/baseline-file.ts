import { existsSync, mkdirSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { NEEDED } from '../sessions/session.js'
import { isPluginPath } from '../settings/strategy-settings.js'
import { loadRun, type Run } from '../store/load-run.js'
import { holdsRun } from '../store/manifest.js'
import { markRedactedFirst } from '../store/migrations/sessions.js'
import { InputError, messageOf } from '../support/errors.js'
import { readText, writeWholeFile } from '../support/files.js'
import {
  BASELINE_VERSION,
  type BaselineFile,
  baselineSchema,
  type PromptChange,
  type Sources,
} from './baseline-schema.js'
import { byFirstRule, type ProbeScore, type Scorecard, scorecardOf } from './scorecard.js'

const BASELINE_FILE = 'baseline.json'
const NOT_APPLICABLE = '-'
const UNREADABLE = '?'

export interface Baseline {
  scores: Scorecard
  sources: Sources
  promptChange?: PromptChange
}

/** A baseline is named by its folder or by its file. */
export function baselineFile(path: string): string {
  return basename(path) === BASELINE_FILE ? path : join(path, BASELINE_FILE)
}

/** Writes ids and figures alone: no question, answer or other text of a session. */
export function writeBaseline(file: string, { scores, sources, promptChange }: Baseline): void {
  const { scorer, settings, probesHash, sessions } = scores
  // Every arm that plays a session lists the same probes in the same order.
  const probesOf = new Map(scores.arms.flatMap((arm) => arm.sessions).map(({ session, probes }) => [session, probes]))
  const lines = (probes: readonly ProbeScore[], field: 'values' | 'said'): string[] =>
    Array.from({ length: settings.repeats }, (_, repeat) =>
      probes.map((probe) => probe[field]?.[repeat] ?? (probe.unreadable ? UNREADABLE : NOT_APPLICABLE)).join(' '),
    )
  const flags = (probes: readonly ProbeScore[], holds: (probe: ProbeScore) => boolean | undefined): string =>
    probes.map((probe) => (holds(probe) ? 1 : 0)).join('')
  const content: BaselineFile = {
    version: BASELINE_VERSION,
    scorer,
    prompt: scores.prompt.split('\n'),
    promptChange,
    sources: withPaths(sources, (path) => relative(dirname(file), path).replaceAll(sep, '/')),
    settings,
    probesHash,
    sessions,
    arms: scores.arms.map((arm) => ({
      ...arm,
      sessions: arm.sessions.map(({ session, cluster, tokens, cut, invalid, probes }) => ({
        ...{ session, cluster, tokens, cut, invalid },
        values: lines(probes, 'values'),
        firstRule: probes.some(({ firstRule }) => firstRule) ? lines(probes.map(byFirstRule), 'values') : undefined,
        said: lines(probes, 'said'),
        compacted: flags(probes, ({ compacted }) => compacted),
      })),
    })),
    probes: [...probesOf].map(([session, probes]) => ({
      session,
      ids: probes.map(({ probe }) => probe),
      kinds: probes.map(({ kind }) => kind),
      statements: flags(probes, ({ group }) => group === 'statement'),
      fromUser: flags(probes, ({ fromUser }) => fromUser),
    })),
  }
  mkdirSync(dirname(file), { recursive: true })
  writeWholeFile(file, `${JSON.stringify(content, null, 2)}\n`, { flush: true })
}

export function readBaseline(file: string, name: string): Baseline {
  const { scorer, prompt, promptChange, sources, settings, probesHash, sessions, probes, arms } = parseBaseline(file)
  const listed = new Map(probes.map((one) => [one.session, one]))
  const scoresOf = (stored: BaselineFile['arms'][number]['sessions'][number]): ProbeScore[] => {
    const { ids, kinds, statements, fromUser } = listed.get(stored.session) ?? {}
    const cellsOf = (line: string): string[] => line.split(' ').filter(Boolean)
    const [repeats, firstRule, said] = [
      stored.values.map(cellsOf),
      stored.firstRule?.map(cellsOf),
      stored.said?.map(cellsOf),
    ]
    if (
      !ids ||
      [repeats, firstRule ?? repeats, said ?? repeats].some(({ length }) => length !== settings.repeats) ||
      [stored.compacted, statements ?? ids, fromUser ?? ids, ...repeats, ...(firstRule ?? []), ...(said ?? [])].some(
        ({ length }) => length !== ids.length,
      )
    ) {
      throw damaged(file, `the values of "${stored.session}" do not match its probes`)
    }
    return ids.map((probe, index) => {
      const cells = repeats.map((values) => values[index])
      const kind = kinds?.[index] ?? ''
      return {
        probe,
        kind,
        group: statements?.[index] === '1' ? 'statement' : kind === NEEDED ? 'needed' : 'question',
        fromUser: fromUser?.[index] === '1',
        values: cells.map(toValue),
        firstRule: firstRule?.map((line) => toValue(line[index])),
        said: said?.map((line) => toValue(line[index])),
        compacted: stored.compacted[index] === '1',
        unreadable: [...repeats, ...(said ?? [])].some((line) => line[index] === UNREADABLE),
      }
    })
  }
  const scores: Scorecard = {
    ...{ name, scorer, settings, prompt: prompt.join('\n'), probesHash, sessions },
    arms: arms.map((arm) => ({
      ...arm,
      sessions: arm.sessions.map((stored) => {
        const { values: _values, firstRule: _firstRule, said: _said, compacted: _compacted, ...totals } = stored
        return { ...totals, probes: scoresOf(stored) }
      }),
    })),
    caveats:
      promptChange?.accepted === 'unmeasured'
        ? [`The last change of the prompt in ${name} was accepted unmeasured.`]
        : [],
  }
  return { scores, promptChange, sources: withPaths(sources, (path) => join(dirname(file), path)) }
}

function toValue(cell: string | undefined): number | undefined {
  return cell === NOT_APPLICABLE || cell === UNREADABLE ? undefined : Number(cell)
}

function parseBaseline(file: string): BaselineFile {
  const text = readText(file, 'the baseline')
  let value: { version?: unknown } | null
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw damaged(file, messageOf(error))
  }
  if (Number(value?.version) > BASELINE_VERSION) {
    throw new InputError(`${file} has format version ${value?.version}, which is newer than this bothways. Upgrade it.`)
  }
  const { data, error } = baselineSchema.safeParse(markRedactedFirst(value))
  if (error) throw damaged(file, `${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`)
  return data
}

function damaged(file: string, how: string): InputError {
  return new InputError(`${file} is damaged (${how}). Restore it, or delete it and run "gate --update-baseline".`)
}

function withPaths({ paths, probes, promptFile, strategies }: Sources, move: (path: string) => string): Sources {
  return {
    paths: paths?.map(move),
    probes: probes && move(probes),
    promptFile: promptFile && move(promptFile),
    strategies: strategies.map((one) => ({ ...one, use: isPluginPath(one.use) ? move(one.use) : one.use })),
  }
}

/** A baseline, or a full run, which does not record where its data and prompt were read from. */
export interface Stored extends Partial<Baseline> {
  scores: Scorecard
  run?: Run
}

export async function readStored(path: string): Promise<Stored> {
  if (holdsRun(path)) {
    const run = await loadRun(path)
    if (run.manifest.shard) throw new InputError(`${path} is one shard of a run. Merge them all with "report" first.`)
    return { run, scores: scorecardOf(run, path) }
  }
  if (existsSync(baselineFile(path))) return readBaseline(baselineFile(path), path)
  throw new InputError(
    `${path} holds neither a baseline nor a run. Name a folder that "bench" wrote, or write a baseline with "gate --update-baseline".`,
  )
}
