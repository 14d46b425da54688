// How often the gate gives each verdict when the truth is known. Usage: tsx scripts/calibrate-gate.ts [COMPARISONS]

import { GATE_DEFAULTS, limitsOf, STAGES } from '../src/gate/options.js'
import type { ArmScores, ProbeScore } from '../src/gate/scorecard.js'
import { compareArm } from '../src/gate/verdict/compare-arm.js'
import { wantsRepeats } from '../src/gate/verdict/verdict.js'
import { mean } from '../src/support/collections.js'

const COMPARISONS = Number(process.argv[2] ?? 2000)
const TWELVE_OF_THIRTY = Array.from({ length: 12 }, () => 30)

type Sort = Pick<ProbeScore, 'group' | 'kind' | 'fromUser'>

/** Each session's probes are of these sorts in turn, so that the rules on parts have their chance to err. */
const SORTS: Sort[] = [
  { group: 'statement', kind: 'instruction', fromUser: true },
  { group: 'statement', kind: 'fact' },
  { group: 'question', kind: 'fact' },
  { group: 'statement', kind: 'decision', fromUser: true },
  { group: 'needed', kind: 'needed' },
  { group: 'statement', kind: 'done' },
  { group: 'statement', kind: 'open-task', fromUser: true },
  { group: 'question', kind: 'fact' },
  { group: 'statement', kind: 'rejected' },
  { group: 'needed', kind: 'needed' },
]

/** In each column, the true drop for a probe of some sort. */
const DROPS: Record<string, (sort: Sort) => number> = {
  'No change': () => 0,
  'All down 5': () => GATE_DEFAULTS.margin,
  'All down 15': () => 0.15,
  'Instructions down 40': ({ kind }) => (kind === 'instruction' ? 0.4 : 0),
}

// Spreads are in log-odds.
const PROBE_SPREAD = 2.5
const SUMMARY_SPREAD = 0.4
const TOKEN_SPREAD = 0.05
/** The log-odds are centred on 0. */
const MEAN_RETENTION = 0.5

interface Scenario {
  name: string
  /** The probes in each session. */
  sizes: number[]
  stages: readonly number[]
}

const SCENARIOS: Scenario[] = [
  { name: '12 sessions of 30', sizes: TWELVE_OF_THIRTY, stages: STAGES },
  { name: '12 sessions of 5 to 90', sizes: [5, 8, 10, 12, 15, 20, 25, 30, 35, 50, 60, 90], stages: STAGES },
  { name: '24 sessions of 30', sizes: [...TWELVE_OF_THIRTY, ...TWELVE_OF_THIRTY], stages: STAGES },
  { name: '4 sessions of 30', sizes: TWELVE_OF_THIRTY.slice(0, 4), stages: STAGES },
  ...[1, 4].map((repeats) => ({
    name: `12 sessions of 30, \`--repeats ${repeats}\``,
    sizes: TWELVE_OF_THIRTY,
    stages: [repeats],
  })),
]

// Mulberry32: `seededRandom` hashes for each draw, and this takes over a hundred million.
let state = 1
function random(): number {
  state = (state + 0x6d2b79f5) | 0
  let bits = Math.imul(state ^ (state >>> 15), state | 1)
  bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61)
  return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32
}

function logNormal(spread: number): number {
  return Math.exp(spread * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()))
}

/** Each repeat writes its own summary of a session, which shifts the odds of all its probes together. */
function side(oddsBySession: readonly number[][], dropOf: (sort: Sort) => number): (repeats: number) => ArmScores {
  const sessions = oddsBySession.map((odds, session) => ({
    session: String(session),
    tokens: 10_000 * odds.length * logNormal(TOKEN_SPREAD),
    probes: odds.map((own, place) => {
      const { group, kind, fromUser } = SORTS[place % SORTS.length] as Sort
      return { probe: String(place), group, kind, fromUser, compacted: true, own, values: [] as number[] }
    }),
  }))
  let played = 0
  return (repeats) => {
    for (; played < repeats; played++) {
      for (const { probes } of sessions) {
        const summary = logNormal(SUMMARY_SPREAD)
        for (const probe of probes) {
          const [odds, spared] = [probe.own * summary, 1 - dropOf(probe) / MEAN_RETENTION]
          probe.values.push(Number(random() < (spared * odds) / (1 + odds)))
        }
      }
    }
    return { strategy: GATE_DEFAULTS.strategy, sessions }
  }
}

function runGate({ sizes, stages }: Scenario, dropOf: (sort: Sort) => number): { verdict: string; repeats: number } {
  const rules = {
    limits: limitsOf({}),
    basis: 'score',
    compactedOnly: true,
    deterministic: false,
    stages: stages.length,
  } as const
  const odds = sizes.map((size) => Array.from({ length: size }, () => logNormal(PROBE_SPREAD)))
  const [before, after] = [side(odds, () => 0), side(odds, dropOf)]
  let last = { verdict: '', repeats: 0 }
  for (const repeats of stages) {
    const arm = compareArm(before(repeats), after(repeats), rules)
    last = { verdict: arm.verdict, repeats }
    if (!wantsRepeats(arm)) break
  }
  return last
}

function cell(scenario: Scenario, dropOf: (sort: Sort) => number): string {
  const gates = Array.from({ length: COMPARISONS }, () => runGate(scenario, dropOf))
  const shares = ['pass', 'inconclusive', 'regression'].map((wanted) =>
    ((100 * gates.filter(({ verdict }) => verdict === wanted).length) / COMPARISONS).toFixed(1),
  )
  return `${shares.join(' / ')} (${mean(gates.map(({ repeats }) => repeats))?.toFixed(1)})`
}

const drops = Object.values(DROPS)
console.log(`Per cent of ${COMPARISONS} comparisons: pass / inconclusive / regression (mean repeats).\n`)
console.log(`| Probes | ${Object.keys(DROPS).join(' | ')} |`)
console.log(`| --- |${' ---: |'.repeat(drops.length)}`)
for (const scenario of SCENARIOS)
  console.log(`| ${scenario.name} | ${drops.map((dropOf) => cell(scenario, dropOf)).join(' | ')} |`)
