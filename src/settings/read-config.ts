import { dirname, isAbsolute, join } from 'node:path'
import { isNode, LineCounter, parseDocument } from 'yaml'
import { z } from 'zod'
import { InputError, messageOf } from '../support/errors.js'
import { readText } from '../support/files.js'
import { DEFINITIONS, type Options } from './settings.js'

/** A YAML file checked by a schema. An error names the line and the key. */
function readYaml<Schema extends z.ZodObject>(path: string, schema: Schema): z.output<Schema> {
  const lineCounter = new LineCounter()
  const document = parseDocument(readText(path, 'the config'), { lineCounter })
  const [broken] = document.errors
  if (broken) throw new InputError(`${path} is not valid YAML: ${broken.message.split('\n')[0]?.replace(/:$/, '.')}`)

  let given: unknown
  try {
    // A key with no value, such as one whose list is commented out, counts as not given.
    given = document.toJS({ reviver: (_key, value) => value ?? undefined }) ?? {}
  } catch (error) {
    throw new InputError(`${path} is not valid YAML: ${messageOf(error)}`)
  }
  const { data, error } = schema.safeParse(given)
  if (!error) return data

  const issue = innermost(error.issues)
  const keys = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])]
  const node = document.getIn(keys, true)
  const line = isNode(node) && node.range ? `, line ${lineCounter.linePos(node.range[0]).line}` : ''
  const known =
    issue.code === 'unrecognized_keys' && keys.length === 1
      ? `The keys are: ${Object.keys(schema.shape).join(', ')}.`
      : ''
  const cure =
    keys[0] === 'version' ? 'A newer version needs a newer bothways.' : known || 'See docs/reference/config.md.'
  throw new InputError(`${path}${line}: ${keys.join('.') || 'the file'}: ${issue.message}. ${cure}`)
}

/** Of a union's branches, the one that got furthest is the one that was meant. */
function innermost(issues: readonly z.core.$ZodIssue[]): z.core.$ZodIssue {
  const depth = ({ path, code }: z.core.$ZodIssue): number => path.length + (code === 'invalid_type' ? 0 : 0.5)
  const leaves = issues.map((issue) => {
    if (issue.code !== 'invalid_union' || issue.errors.length === 0) return issue
    const inner = innermost(issue.errors.flat())
    return { ...inner, path: [...issue.path, ...inner.path] }
  })
  return leaves.reduce((deepest, issue) => (depth(issue) > depth(deepest) ? issue : deepest))
}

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
