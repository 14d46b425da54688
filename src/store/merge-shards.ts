import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../support/errors.js'
import { JsonLinesAppender, readJsonLines } from '../support/json-lines.js'
import { loadRun } from './load-run.js'
import { changesBetween, type Manifest, readManifest } from './manifest.js'
import { checkRunFolder, newRunFolder, openRunFolder } from './run-folder.js'
import { LOG_FILE } from './run-log.js'

/** Joins all the shards of a run in a new folder, which it returns. */
export async function mergeShards(dirs: readonly string[], out?: string): Promise<string> {
  const shards = dirs.map((dir) => {
    const manifest = readManifest(dir)
    if (!manifest.shard)
      throw new InputError(`${dir} is a whole run, not a shard. Report on it alone, or use "compare".`)
    return { dir, manifest, ...manifest.shard }
  })
  const [first] = shards.sort((a, b) => a.index - b.index)
  if (!first) throw new InputError('Name the folders of the shards.')
  for (const [place, { dir, manifest, index, count }] of shards.entries()) {
    const changes = changesBetween(first.manifest, manifest)
    if (count !== first.count) changes.push(`it is one of ${count} shards, not of ${first.count}`)
    if (manifest.scorer !== first.manifest.scorer) changes.push('another release of bothways scored it')
    if (changes.length > 0)
      throw new InputError(`${dir} is not of the same run as ${first.dir}: ${changes.join('; ')}.`)
    const twin = shards[place - 1]
    if (twin?.index === index)
      throw new InputError(`${twin.dir} and ${dir} are both shard ${index}/${count}. Give it once.`)
  }
  if (shards.length < first.count) {
    const missing = shards.findIndex(({ index }, place) => index !== place + 1) + 1 || shards.length + 1
    throw new InputError(`Shard ${missing}/${first.count} is missing. Name the folders of all ${first.count} shards.`)
  }

  if (out) checkRunFolder(out, false)
  const incompleteShards: Manifest['incompleteShards'] = []
  for (const { dir, index, count } of shards) {
    if (!(await loadRun(dir)).complete) incompleteShards.push({ dir, index, count })
  }
  const merged = out ?? newRunFolder()
  openRunFolder(merged, { ...first.manifest, shard: undefined, incompleteShards })
  const log = new JsonLinesAppender(join(merged, LOG_FILE))
  try {
    for (const { dir } of shards) {
      if (existsSync(join(dir, 'texts'))) cpSync(join(dir, 'texts'), join(merged, 'texts'), { recursive: true })
      for await (const record of readJsonLines(join(dir, LOG_FILE))) log.append([record])
    }
  } finally {
    log.close()
  }
  return merged
}
