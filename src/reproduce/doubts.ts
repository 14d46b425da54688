import { EXTRACTIVE } from '../models/extractive/extractive.js'
import { unique } from '../support/collections.js'
import type { CellRun } from './cell-run.js'

export function usesStandIn({ run }: CellRun): boolean {
  return run.manifest.settings.summarizer === EXTRACTIVE
}

/** How the cells' models for these roles depart from the published ones, in sentences. */
export function modelDoubts(cells: readonly CellRun[], roles: readonly ('summarizer' | 'reader')[]): string[] {
  const specs = cells.flatMap(({ cell, run }) =>
    roles.flatMap((role) => {
      const spec = run.manifest.settings[role]
      return spec === undefined || spec === EXTRACTIVE || names(spec, cell.publishedModel) ? [] : spec
    }),
  )
  return [
    ...(cells.some(usesStandIn) ? ["Compact's summaries are the extractive stand-in's, not a model's."] : []),
    ...(specs.length > 0 ? [`Run on ${unique(specs).join(', ')}, in place of what was published.`] : []),
  ]
}

/** Hosts spell one model in many ways: "gemma4 31b" is gemma4:31b on one and google/gemma-4-31B-it on another. */
function names(spec: string, model: string): boolean {
  const bare = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '')
  return model.split(' ').every((word) => bare(spec).includes(bare(word)))
}
