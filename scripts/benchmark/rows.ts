import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { readSessions } from '../../src/sessions/read/read-sessions.js'
import type { Session } from '../../src/sessions/session.js'
import { startServer } from '../../test/loopback-server.js'
import { type Cost, measureProcess, quickest } from './measure-process.js'
import { onTraces } from './traces.js'
import { atMost, bench, beside, fresh, MAIN, many, row, saved, timesFaster } from './workbench.js'

const LOCOMO = 'locomo/locomo-first5.json'
const THREE = ['--strategies', 'compact,thrift,naive']
/** Named here, so that the rows stay comparable whatever `bench` runs by default. */
const EIGHT = ['--strategies', 'compact,thrift,naive,tail,compact-rolling,ranked,steady,full']
const WITH_RECORDED = ['--strategies', `${EIGHT[1]},recorded`]
const CALLS = 5000

/** Rows that are measured together. */
interface Group {
  /** The file or folder that it needs, within the folder of public data. `measure` is given its path. */
  data?: string
  /** `older` is the command of another build, if one was named. */
  measure(path: string, older?: string): Promise<void>
}

/** In the order of the table, by the names that the command takes. */
export const GROUPS: Record<string, Group> = {
  bundled: { measure: onBundled },
  'claude-code': { data: 'claude-code', measure: onClaudeCode },
  audit: { data: 'claude-code', measure: onAudit },
  hook: { data: 'claude-code/entire-2.1.37-2compactions.jsonl', measure: onHook },
  locomo: { data: LOCOMO, measure: onLocomo },
  core: { data: LOCOMO, measure: onPlainCore },
  reader: { measure: onReaderCalls },
  sessions: { measure: onManySessions },
  turns: { measure: onManyTurns },
  function: { measure: onMessageFunction },
  agent: { measure: onAgentSteps },
  traces: { measure: onTraces },
  help: { measure: onHelp },
}

async function onBundled(_path: string, older?: string): Promise<void> {
  if (older) await besideOlder('The bundled dataset, eight strategies', bench('datasets', ...EIGHT), older)
}

async function onClaudeCode(folder: string, older?: string): Promise<void> {
  const [work, args] = ['Claude Code transcripts, eight strategies and `recorded`', bench(folder, ...WITH_RECORDED)]
  const ours = older ? await besideOlder(work, args, older) : await measureProcess(args, 3)
  const floor = await measureProcess(() => [beside('count-claude-code'), folder], 5)
  atMost(`${work}, beside parsing and counting`, ours, floor, 10)
}

/** The two builds take turns, so that a slow spell of the machine falls on both. */
async function besideOlder(work: string, args: () => string[], older: string): Promise<Cost> {
  const [newCosts, oldCosts]: [Cost[], Cost[]] = [[], []]
  for (let done = 0; done < 3; done++) {
    newCosts.push(await measureProcess(args, 1))
    oldCosts.push(await measureProcess(() => args().with(0, older), 1))
  }
  const [ours, theirs] = [quickest(newCosts), quickest(oldCosts)]
  timesFaster(`${work}, beside the older build`, ours, theirs, 1.8)
  return ours
}

async function onAudit(folder: string): Promise<void> {
  const floor = await measureProcess(() => [beside('count-claude-code'), folder], 5)
  const ours = await measureProcess(() => [MAIN, 'audit', folder, '--out', fresh()], 5)
  atMost('`audit` of Claude Code transcripts, beside parsing and counting', ours, floor, 3)
}

async function onHook(file: string): Promise<void> {
  const event = JSON.stringify({ hook_event_name: 'SessionStart', source: 'compact', transcript_path: file })
  const floor = await measureProcess(() => [MAIN, 'import', file, '--out', fresh()], 5)
  const ours = await measureProcess(() => [MAIN, 'restore', '--hook'], 5, process.env, event)
  atMost('`restore --hook`, beside `import` of the same transcript', ours, floor, 2)
}

async function onLocomo(file: string): Promise<void> {
  const floor = await measureProcess(() => [beside('count-locomo'), file], 5)
  atMost(
    'LoCoMo, three strategies, beside parsing and counting',
    await measureProcess(bench(file, ...THREE), 5),
    floor,
    8,
  )
}

async function onPlainCore(file: string): Promise<void> {
  const sessions: Session[] = []
  for await (const { session } of readSessions([file])) sessions.push(session)
  const second = saved(sessions.slice(1, 2))
  const [ours, plain] = [
    await measureProcess(bench(second, ...THREE), 5),
    await measureProcess(() => [beside('plain-core'), second], 1),
  ]
  timesFaster('Its second conversation, beside plain calls to the core', ours, plain, 50)
}

async function onReaderCalls(): Promise<void> {
  const server = await startServer({ record: false })
  const file = many(20, 40, CALLS / 20)
  const flags = [
    '--strategies',
    'tail',
    '--window',
    '2700',
    '--reader',
    'openai:m',
    '--concurrency',
    '16',
    '--cache-dir',
  ]
  let cache = ''
  const uncached = (): string[] => {
    cache = fresh()
    return bench(file, ...flags, cache)()
  }
  const bare = await measureProcess(() => [beside('bare-calls'), String(CALLS)], 2, server.env)
  const sent = await measureProcess(uncached, 2, server.env)
  const cached = await measureProcess(bench(file, ...flags, cache), 2, server.env)
  await server.close()
  const ratio = sent.seconds / bare.seconds
  row(
    '5,000 reader calls, beside a bare loop',
    sent,
    bare,
    `${ratio.toFixed(1)} ×`,
    'at most 2.5 ×, under 400 MB',
    ratio <= 2.5 && sent.megabytes < 400,
  )
  atMost('The same from the cache', cached, bare, 1)
}

async function onManySessions(): Promise<void> {
  const [one, ten] = [
    await measureProcess(bench(many(10, 100, 30), ...EIGHT), 2),
    await measureProcess(bench(many(100, 100, 30), ...EIGHT), 1),
  ]
  const [time, memory] = [ten.seconds / one.seconds, ten.megabytes / one.megabytes]
  const ratios = `${time.toFixed(1)} ×, memory ${memory.toFixed(2)} ×`
  row(
    '100 sessions, eight strategies, beside 10',
    ten,
    one,
    ratios,
    'at most 11 ×, memory 1.5 ×',
    time <= 11 && memory <= 1.5,
  )
}

async function onManyTurns(): Promise<void> {
  const [short, long] = [many(1, 300, 30), many(1, 3000, 30)]
  const limits = {
    compact: 15,
    naive: 15,
    tail: 15,
    mask: 15,
    'compact-rolling': 15,
    thrift: 30,
    ranked: 30,
    steady: 30,
    hybrid: 30,
    full: 30,
  }
  for (const [strategy, limit] of Object.entries(limits)) {
    const cost = (file: string): Promise<Cost> => measureProcess(bench(file, '--strategies', strategy), 2)
    atMost(`3,000 turns of \`${strategy}\`, beside 300`, await cost(long), await cost(short), limit)
  }
}

async function onMessageFunction(): Promise<void> {
  const unchanged = `${fresh()}.ts`
  writeFileSync(unchanged, 'export default (messages: object[]) => messages')
  // The window holds every session, so that both score the same contexts.
  const cost = (file: string, strategy: string): Promise<Cost> =>
    measureProcess(bench(file, '--strategies', strategy, '--window', '1000000'), 3)
  for (const [data, file] of [
    ['the bundled dataset', 'datasets'],
    ['3,000 turns', many(1, 3000, 30)],
  ] as const) {
    atMost(
      `A function that returns its input, on ${data}, beside \`full\``,
      await cost(file, unchanged),
      await cost(file, 'full'),
      3,
    )
  }
}

async function onAgentSteps(): Promise<void> {
  const printed = execFileSync(process.execPath, [beside('agent-steps'), '200', '2000'], { encoding: 'utf8' })
  const [early, late]: [Cost, Cost] = JSON.parse(printed)
  atMost('100 steps of `contextManager` around turn 2,000, beside turn 200', late, early, 5)
}

async function onHelp(): Promise<void> {
  const floor = await measureProcess(() => ['-e', '0'], 10)
  atMost('`--help`, beside an empty process', await measureProcess(() => [MAIN, '--help'], 10), floor, 3)
}
