import { isNode, LineCounter, parseDocument } from 'yaml'
import type { z } from 'zod'
import { InputError, messageOf } from '../support/errors.js'
import { readText } from '../support/read-text.js'

/** A YAML file checked by a schema. An error names the line and the key. */
export function readYaml<Schema extends z.ZodObject>(path: string, schema: Schema): z.output<Schema> {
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
