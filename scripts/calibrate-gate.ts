// How often the gate gives each verdict when the truth is known. Usage: tsx scripts/calibrate-gate.ts

import { GATE_DEFAULTS } from '../src/gate/defaults.js'
import { limitsOf } from '../src/gate/options.js'
import type { ArmScores } from '../src/gate/scorecard.js'
import { compareArm } from '../src/gate/verdict/compare-arm.js'

const COMPARISONS = 2000
const DROPS = [0, GATE_DEFAULTS.margin, 0.15]
const TWELVE_OF_THIRTY = Array.from({ length: 12 }, () => 30)
const COMPACTED_IN_BUNDLED_DATA = [32, 19, 31, 27, 30, 25, 30, 27, 27, 32, 26, 23]

// Spreads are in log-odds. That of summaries is set so that one repeat passes a harmless change about 39% of the time.
const PROBE_SPREAD = 2.5
const SUMMARY_SPREAD = 0.4
const TOKEN_SPREAD = 0.05
/** The log-odds are centred on 0. */
const MEAN_RETENTION = 0.5

interface Scenario {
  name: string
  /** The probes in each session. */
  sizes: number[]
  repeats: number
}

const SCENARIOS: Scenario[] = [
  ...[1, 3, 4].map((repeats) => ({ name: '12 sessions of 30', sizes: TWELVE_OF_THIRTY, repeats })),
  { name: '12 sessions of 19 to 32', sizes: COMPACTED_IN_BUNDLED_DATA, repeats: GATE_DEFAULTS.repeats },
  {
    name: '12 sessions of 5 to 90',
    sizes: [5, 8, 10, 12, 15, 20, 25, 30, 35, 50, 60, 90],
    repeats: GATE_DEFAULTS.repeats,
  },
  { name: '4 sessions of 30', sizes: TWELVE_OF_THIRTY.slice(0, 4), repeats: GATE_DEFAULTS.repeats },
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
function play(oddsBySession: readonly number[][], repeats: number, drop: number): ArmScores {
  const spared = 1 - drop / MEAN_RETENTION
  const sessions = oddsBySession.map((odds, session) => {
    const summaries = Array.from({ length: repeats }, () => logNormal(SUMMARY_SPREAD))
    const probes = odds.map((own, probe) => ({
      probe: String(probe),
      kind: 'fact',
      compacted: true,
      values: summaries.map((summary) => Number(random() < (spared * own * summary) / (1 + own * summary))),
    }))
    return { session: String(session), tokens: 10_000 * odds.length * logNormal(TOKEN_SPREAD), probes }
  })
  return { strategy: GATE_DEFAULTS.strategy, sessions }
}

function verdictShares({ sizes, repeats }: Scenario, drop: number): string {
  const rules = { limits: limitsOf({}), judgedOn: 'question', compactedOnly: true, deterministic: false } as const
  const verdicts = Array.from({ length: COMPARISONS }, () => {
    const odds = sizes.map((size) => Array.from({ length: size }, () => logNormal(PROBE_SPREAD)))
    return compareArm(play(odds, repeats, 0), play(odds, repeats, drop), rules).verdict
  })
  return ['pass', 'inconclusive', 'regression']
    .map((wanted) => ((100 * verdicts.filter((verdict) => verdict === wanted).length) / COMPARISONS).toFixed(1))
    .join(' / ')
}

console.log(`Per cent of ${COMPARISONS} comparisons: pass / inconclusive / regression.\n`)
console.log(`| Probes | Repeats | ${DROPS.map((drop) => `True drop ${drop * 100}`).join(' | ')} |`)
console.log(`| --- | ---: |${' ---: |'.repeat(DROPS.length)}`)
for (const scenario of SCENARIOS) {
  console.log(
    `| ${scenario.name} | ${scenario.repeats} | ${DROPS.map((drop) => verdictShares(scenario, drop)).join(' | ')} |`,
  )
}
