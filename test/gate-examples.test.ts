// The example prompts are judged from datasets/recording.jsonl. A change to what their summarizer or their judge is
// sent, the bundled probes included, makes it stale: docs/reference/gate.md says how to record them again.
import { readFileSync } from 'node:fs'
import { expect, it } from 'vitest'
import { GATE_DEFAULTS, limitsOf } from '../src/gate/options.js'
import { scorecardOf } from '../src/gate/scorecard.js'
import { compareScorecards } from '../src/gate/verdict/compare-scorecards.js'
import { COMPACTION_SYSTEM_PROMPT, gate } from '../src/index.js'
import { packagePath } from '../src/support/this-package.js'
import { scratch } from './run-cli.js'
import { benchIn } from './sessions.js'

const example = (name) => packagePath(`examples/prompts/${name}.md`)

it('has the built-in prompt as a file to edit', async () => {
  await expect(`${COMPACTION_SYSTEM_PROMPT}\n`).toMatchFileSnapshot(example('built-in'))
})

it('has every summary and judgement recorded, and fails only the forgetful prompt', async () => {
  const sides = []
  for (const name of [undefined, 'forgetful', 'reworded']) {
    const run = await benchIn({
      ...{ strategies: [GATE_DEFAULTS.strategy], windows: [GATE_DEFAULTS.bundledWindow], judges: ['recorded:claude'] },
      prompt: name && readFileSync(example(name), 'utf8'),
      jobs: 1,
    })
    expect(run.manifest.settings.summarizer).toBe('recorded:claude')
    expect(run.rows.filter(({ fateVerdicts }) => fateVerdicts?.some(({ fate }) => !fate))).toEqual([])
    sides.push(scorecardOf(run, name ?? 'built-in'))
  }
  const [builtIn, ...edits] = sides
  const [forgetful, reworded] = edits.map((side) => compareScorecards(builtIn, side, limitsOf({})).verdict)
  expect([forgetful, reworded === 'regression']).toEqual(['regression', false])
})

it('is what a gate with no path, window or model uses', async () => {
  const { arms } = await gate({ promptFile: example('forgetful'), limit: 1, out: scratch() })
  // No sentence of a summary is so short: these are the judge's quotations.
  expect(arms[0].lost.map(({ passages }) => passages.before)).toContain('technician wait 19 days')
})
