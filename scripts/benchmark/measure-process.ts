import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'

export interface Cost {
  seconds: number
  megabytes: number
}

const REPORT_PEAK = `data:text/javascript,import { writeSync } from 'node:fs'; process.on('exit', () => writeSync(3, String(process.resourceUsage().maxRSS)))`

/** The wall time and peak memory of a Node process, from the quickest of several tries. */
export async function measureProcess(
  argsOf: () => string[],
  tries: number,
  env = process.env,
  input = '',
): Promise<Cost> {
  const costs: Cost[] = []
  for (let done = 0; done < tries; done++) {
    const args = argsOf()
    const start = performance.now()
    const child = spawn(process.execPath, ['--import', REPORT_PEAK, ...args], {
      env,
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    })
    child.stdin?.end(input)
    const [[code], errors, peak] = await Promise.all([
      once(child, 'close'),
      text(child.stdio[2] as Readable),
      text(child.stdio[3] as Readable),
    ])
    if (code !== 0) throw new Error(`node ${args.join(' ')} exited ${code}: ${errors}`)
    costs.push({ seconds: (performance.now() - start) / 1000, megabytes: Number(peak) / 1024 })
  }
  return quickest(costs)
}

export function quickest(costs: readonly Cost[]): Cost {
  return costs.reduce((best, cost) => (cost.seconds < best.seconds ? cost : best))
}
