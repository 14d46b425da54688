import { z } from 'zod'
import { DEFINITIONS, toRunSettings } from '../settings/settings.js'
import { parametersSchema } from '../settings/strategy-settings.js'
import type { ListedSession } from '../store/listed-sessions.js'
import { upgradeSettings } from '../store/migrations/runs.js'

export const BASELINE_VERSION = 3

const amount = z.number().min(0)
const parameters = parametersSchema(z)
const strategy = z.looseObject({ label: z.string(), use: z.string(), parameters })

const settings = z
  .object({
    ...Object.fromEntries(
      DEFINITIONS.flatMap(([name, { type, stored }]) => (stored ? [[name, type.schema(z).optional()]] : [])),
    ),
    strategies: z.array(strategy),
  })
  .transform((stored) => toRunSettings(upgradeSettings(stored)))

/** What it takes to run the same again, beyond the settings. In the file, paths are relative to its folder. */
const sources = z.object({
  paths: z.array(z.string()).optional(),
  probes: z.string().optional(),
  promptFile: z.string().optional(),
  /** With only the parameters that the user set. */
  strategies: z.array(strategy.strip()),
})

/** How the last change of the prompt got into the baseline. */
const promptChange = z.object({
  accepted: z.enum(['measured', 'unmeasured']),
  previousPromptHash: z.string(),
  summarizer: z.string().optional(),
  reader: z.string().optional(),
  margin: amount.optional(),
  result: z.string().optional(),
})

const listedSession = z.object({
  id: z.string(),
  hash: z.string(),
  probes: amount,
  givenHash: z.string().optional(),
  version1Hash: z.string().optional(),
  fullerCompactions: z.boolean().optional(),
  redactedFirst: z.boolean().optional(),
  sealedProbes: z.string().optional(),
}) satisfies z.ZodType<ListedSession>

const flags = z.string().regex(/^[01]*$/)
const valueLines = z.array(z.string().regex(/^(?:(?:[-?]|1|0(?:\.\d+)?)(?: (?!$)|$))*$/))

const sessionScores = z.object({
  session: z.string(),
  cluster: z.string().optional(),
  tokens: amount.optional(),
  cut: z.boolean().optional(),
  invalid: amount.optional(),
  /** A line for each repeat, with a value for each of the session's probes; "-" does not apply, and "?" got no score. */
  values: valueLines,
  /** The same, by the first scorer's rule, where that differs. */
  firstRule: valueLines.optional(),
  /** The same, by fate. */
  said: valueLines.optional(),
  /** A digit for each probe. */
  compacted: flags,
})

export const baselineSchema = z.object({
  version: z.literal([1, 2, BASELINE_VERSION]),
  scorer: amount.optional(),
  /** Its lines. */
  prompt: z.array(z.string()),
  promptChange: promptChange.optional(),
  sources,
  settings,
  probesHash: z.string(),
  sessions: z.array(listedSession),
  /** Each session's probes, in the order of their values. */
  probes: z.array(
    z.object({
      session: z.string(),
      ids: z.array(z.string()),
      kinds: z.array(z.string()),
      /** A digit for each probe. */
      statements: flags.optional(),
      fromUser: flags.optional(),
    }),
  ),
  arms: z.array(
    z.object({
      strategy: z.string(),
      window: amount.optional(),
      summarizations: amount.optional(),
      promptSent: z.boolean().optional(),
      wordingHash: z.string().optional(),
      costUsd: amount.optional(),
      sessions: z.array(sessionScores),
    }),
  ),
})

export type BaselineFile = z.output<typeof baselineSchema>
export type Sources = z.output<typeof sources>
export type PromptChange = z.output<typeof promptChange>
