import { readdir } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError } from '../../support/errors.js'
import { quote } from '../../support/wording.js'
import type { EarlierFile } from '../formats/format.js'
import type { ReadContext } from './damage.js'
import { readJsonValues } from './json-values.js'

const DAY_FOLDER = /[/\\]\d{4}[/\\]\d\d[/\\]\d\d$/

/** After a revert or a fork, Codex starts a file that only points to its history. This puts that history after its header. */
export async function withEarlierHistory(
  records: unknown[],
  continues: (records: unknown[]) => EarlierFile | undefined,
  file: string,
  { files, warn, lose }: ReadContext,
): Promise<unknown[]> {
  const seen = new Set([resolve(file)])
  let history = records.slice(1)
  for (let earlier = continues(records); earlier; ) {
    const { id, includes } = earlier
    const isIt = (path: string): boolean => ownIdEndsIn(path, id) && !seen.has(resolve(path))
    const found = files.find(isIt) ?? (await filesNear(file)).find(isIt)
    if (!found) {
      warn(`its earlier history is in a file that was not found. Put the rollout ${quote(id)} beside it`)
      break
    }
    seen.add(resolve(found))
    const own: unknown[] = []
    try {
      for await (const next of readJsonValues(found)) {
        if ('fault' in next) lose('lines', `line ${next.line} of its earlier history, ${found}, ${next.fault}`)
        else if (includes(next.value, next.bytesRead)) own.push(next.value)
        else break
      }
    } catch (error) {
      if (!(error instanceof InputError)) throw error
      warn(`its earlier history could not all be read. ${error.message}`)
    }
    history = own.concat(history)
    earlier = continues(own)
  }
  return records.slice(0, 1).concat(history)
}

/** A name holds the thread's id, and after a revert `_` and the file's own. */
function ownIdEndsIn(path: string, id: string): boolean {
  const name = basename(path)
  return name === `${id}.jsonl` || name.endsWith(`-${id}.jsonl`) || name.endsWith(`_${id}.jsonl`)
}

/** Codex files rollouts under sessions/YYYY/MM/DD, and moves archived ones to a folder beside that. */
async function filesNear(file: string): Promise<string[]> {
  const folder = dirname(resolve(file))
  const root = folder.replace(DAY_FOLDER, '')
  const isCodexHome = ['sessions', 'archived_sessions'].includes(basename(root))
  const trees = isCodexHome ? ['sessions', 'archived_sessions'].map((name) => join(root, '..', name)) : [root]
  const listed = trees.map(async (tree) => {
    const names = await readdir(tree, { recursive: isCodexHome || root !== folder }).catch(() => [])
    return names.sort().map((name) => join(tree, name))
  })
  return (await Promise.all(listed)).flat()
}
