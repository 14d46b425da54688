import { sum } from '../../support/collections.js'
import { worstCost } from '../calls/call.js'
import type { ModelSettings } from '../model.js'
import { resolveEndpoint } from '../providers/endpoint.js'
import { BatchFolder } from './batch-folder.js'

/** The most that a run may yet be billed for batches that it submitted and has not collected. */
export function uncollectedCost(runDir: string, settings: Record<string, ModelSettings> = {}): number {
  const folder = new BatchFolder(runDir)
  return sum(
    folder.records().flatMap((record) => {
      const endpoint = resolveEndpoint(record.spec, settings[record.spec])
      const charged = folder.charged(record)
      return record.calls.filter(({ key }) => !charged.has(key)).map((call) => worstCost(endpoint, call, true))
    }),
  )
}
