import { z } from 'zod'
import type { MatrixOptions } from '../run/options.js'
import { configSchema, readConfigWith } from '../settings/read-config.js'
import { tokenCount } from '../settings/value-types.js'
import { packagePath } from '../support/this-package.js'
import { FIXED_BY_THE_PROTOCOL } from './claims.js'

const BUNDLED_CONFIG = packagePath('config/reproduce.yaml')

const spec = z.string().min(1).optional()

const cellSchema = z.strictObject({
  name: z.string().min(1),
  window: tokenCount(1).configSchema(z),
  outputReserve: tokenCount(0).configSchema(z),
  /** A label, which is never called. */
  publishedModel: z.string().min(1),
  /** Summarizer and reader in this cell. */
  model: spec,
})
export type Cell = z.output<typeof cellSchema>

/** The protocol fixes the arms, each cell has one window and one model, and all cells are asked the same probes. */
const reproduceSchema = configSchema
  .omit(Object.fromEntries(FIXED_BY_THE_PROTOCOL.map((name) => [name, true])) as Record<Fixed, true>)
  .extend({ model: spec, summarizer: spec, reader: spec, cells: z.array(cellSchema).min(1).optional() })

type Fixed = (typeof FIXED_BY_THE_PROTOCOL)[number] | 'shard'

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
  return readConfigWith(reproduceSchema, path) as ReproduceOptions
}
