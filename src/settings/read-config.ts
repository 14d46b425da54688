import { dirname, isAbsolute, join } from 'node:path'
import { z } from 'zod'
import { readText } from '../support/read-text.js'
import { readYaml } from './read-yaml.js'
import { DEFINITIONS, type Options } from './settings.js'

const CONFIG_VERSION = 1

/** Each key does what its flag does. Paths are relative to the file. */
export const configSchema: z.ZodObject = z
  .strictObject({
    version: z.literal(CONFIG_VERSION),
    ...Object.fromEntries(
      DEFINITIONS.map(([name, { type, help }]) => {
        const schema = (type.configSchema ?? type.schema)(z)
        return [name, schema.describe(schema.description ?? help)]
      }),
    ),
  })
  .partial()
  .meta({ title: 'bothways config' })

/** Lists make a run for each summarizer with each reader. */
export interface ModelMatrix {
  /** Both summarizer and reader, where those are not given. */
  model?: string | readonly string[]
  summarizer?: string | readonly string[]
  reader?: string | readonly string[]
}

export interface Config extends Omit<Options, keyof ModelMatrix>, ModelMatrix {
  /** Where `prompt` was read from, for the gate to look up in git and to note in a baseline. */
  promptFile?: string
}

/** A config file as options for `benchMatrix`. */
export function readConfig(path: string): Config {
  return readConfigWith(configSchema, path)
}

export function readConfigWith(schema: z.ZodObject, path: string): Config {
  const { version: _version, ...given } = readYaml(path, schema)
  const beside = (file: string): string => (isAbsolute(file) ? file : join(dirname(path), file))
  for (const [name, { type }] of DEFINITIONS) {
    if (given[name] !== undefined && type.fromConfig) given[name] = type.fromConfig(given[name], beside)
  }
  const { prompt: promptFile, ...config }: Config = given
  return { ...config, promptFile, prompt: promptFile && readText(promptFile, 'the prompt') }
}
