import { join } from 'node:path'
import { addToGroup, groupBy } from '../support/collections.js'
import { JsonLinesAppender, readJsonLines } from '../support/json-lines.js'
import {
  type ProbeRecord,
  probeKey,
  type ReplayRecord,
  type RunRecord,
  replayKey,
  type SessionRecord,
  type SpendRecord,
  type VerdictRecord,
  verdictKey,
} from './records.js'

export const LOG_FILE = 'results.jsonl'

/** A run's log in memory. A later record replaces an earlier one with the same key, as when a resume mends an error. */
export class Results {
  readonly sessions = new Map<string, SessionRecord>()
  readonly replays = new Map<string, ReplayRecord>()
  readonly probes = new Map<string, ProbeRecord>()
  readonly verdicts = new Map<string, VerdictRecord>()
  readonly spend: SpendRecord[] = []
  readonly triedJudges = new Set<string>()
  readonly warnings = new Set<string>()
  private readonly inOrder = new Map<string, RunRecord[]>()

  static async read(dir: string): Promise<Results> {
    const results = new Results()
    for await (const record of readJsonLines<RunRecord>(join(dir, LOG_FILE))) results.add(record)
    return results
  }

  /** The latest records of each session's work. */
  bySession(): Map<string, RunRecord[]> {
    const records = [this.sessions, this.replays, this.probes, this.verdicts].flatMap((kind) => [...kind.values()])
    return groupBy(records, ({ session }) => session)
  }

  /** All that one session's work has logged, in order. Adding them to other `Results` gives the latest ones. */
  ofSession(session: string): readonly RunRecord[] {
    return this.inOrder.get(session) ?? []
  }

  add(record: RunRecord): void {
    if ('session' in record) addToGroup(this.inOrder, record.session, record)
    if (record.type === 'session') this.sessions.set(record.session, record)
    else if (record.type === 'replay') this.replays.set(replayKey(record), record)
    else if (record.type === 'probe') this.probes.set(probeKey(record), record)
    else if (record.type === 'verdict') this.verdicts.set(verdictKey(record), record)
    else if (record.type === 'spend') this.spend.push(record)
    else if (record.type === 'trial') this.triedJudges.add(record.judge)
    else this.warnings.add(record.message)
  }
}

const MOST_ROWS_HELD = 100

/** A run's log, open for more results. */
export class RunLog {
  /** Probes' rows wait for the next write. A resume makes those that a kill loses again, from the kept replies. */
  private held: RunRecord[] = []

  private constructor(
    readonly results: Results,
    private readonly file: JsonLinesAppender,
  ) {}

  static async open(dir: string): Promise<RunLog> {
    return new RunLog(await Results.read(dir), new JsonLinesAppender(join(dir, LOG_FILE)))
  }

  append(record: RunRecord): void {
    this.held.push(record)
    if (record.type !== 'probe' || this.held.length >= MOST_ROWS_HELD) this.flush()
    this.results.add(record)
  }

  flush(): void {
    this.file.append(this.held.splice(0))
  }

  close(): void {
    this.file.close()
  }
}
