// A change to what a summarizer is sent makes datasets/recording.jsonl stale, and the stand-in would quietly take over.
import { describe, expect, it } from 'vitest'
import { planCells } from '../src/reproduce/plan-cells.js'
import { planRun } from '../src/run/plan-run.js'
import { isRecorded } from '../src/settings/model-settings.js'
import { summarizerOf } from '../src/store/arm.js'
import { benchIn } from './sessions.js'

const unrecorded = ({ manifest: { arms, settings } }) => arms.filter((arm) => !isRecorded(summarizerOf(settings, arm)))

describe('the shipped recording', () => {
  it('has every summary of both Compacts at 8,192 and 32,768', async () => {
    const plan = await planRun({ strategies: ['compact', 'compact-rolling'], windows: [8192, 32_768], jobs: 1 })
    expect(unrecorded(plan)).toEqual([])
  })

  it("has those of all of reproduce's cells, the cut conversations included", async () => {
    expect((await planCells({ limit: 1, jobs: 1 })).plans.flatMap(unrecorded)).toEqual([])
  })

  it('is found stale once the prompt changes', async () => {
    expect(unrecorded(await planRun({ strategies: ['compact'], limit: 1, prompt: 'Be brief.' }))).toHaveLength(1)
  })

  it('answers what a real replay asks', async () => {
    const run = await benchIn({ strategies: ['compact', 'compact-rolling'], limit: 1, jobs: 1 })
    expect([run.complete, run.replays.map(({ summarizer }) => summarizer.calls > 0)]).toEqual([true, [true, true]])
  })
})
