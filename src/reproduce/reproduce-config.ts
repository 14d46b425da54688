import { fileURLToPath } from 'node:url'
import { z } from 'zod'
import type { MatrixOptions } from '../api/bench-matrix.js'
import { configSchema } from '../settings/config-schema.js'
import { configOptions } from '../settings/read-config.js'
import { readYaml } from '../settings/read-yaml.js'

const BUNDLED_CONFIG = fileURLToPath(new URL('../../config/reproduce.yaml', import.meta.url))

const spec = z.string().min(1).optional()

const cellSchema = z.strictObject({
  name: z.string().min(1),
  window: z.int().min(1),
  outputReserve: z.int().min(0),
  /** A label, which is never called. */
  publishedModel: z.string().min(1),
  /** Summarizer and reader in this cell. */
  model: spec,
})
export type Cell = z.output<typeof cellSchema>

/** The protocol fixes the arms, each cell has one window and one model, and all cells are asked the same probes. */
const reproduceSchema = configSchema
  .omit({ strategies: true, windows: true, outputReserve: true, plant: true, probeWriter: true })
  .extend({ model: spec, summarizer: spec, reader: spec, cells: z.array(cellSchema).min(1).optional() })

type Fixed = 'strategies' | 'windows' | 'outputReserve' | 'plant' | 'probeWriter' | 'shard'

export interface ReproduceOptions extends Omit<MatrixOptions, Fixed> {
  /** By default the five published ones, with no model. */
  cells?: readonly Cell[]
  /** Summarizer and reader in each cell that has no model of its own. */
  model?: string
  /** These two go before any cell's model. */
  summarizer?: string
  reader?: string
}

/** A config file as options for `reproduce`. */
export function readReproduceConfig(path = BUNDLED_CONFIG): ReproduceOptions {
  const { cells, model, summarizer, reader, ...ordinary } = readYaml(path, reproduceSchema)
  return { ...configOptions(ordinary, path), cells, model, summarizer, reader }
}
