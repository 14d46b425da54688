import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished } from 'vitest'
import { bench } from '../src/api/bench.js'
import { Results } from '../src/store/run-log.js'
import { writeWholeFile } from '../src/support/files.js'
import { sha256 } from '../src/support/hash.js'
import { scratch } from './run-cli.js'
import { serve } from './serve.js'
import { lockerSession } from './sessions.js'

const SPEC = 'anthropic:m'
const sessions = [...'abcdef'].map((id) => lockerSession(id, { gap: 3 }))

/** Writes half, and fails as a full disk does, once at the nth write to a matching path. */
function failWrite(matching, nth, onFailure = () => {}) {
  const { openSync, writeFileSync } = fs
  const paths = new Map()
  let seen = 0
  fs.openSync = (path, ...rest) => {
    const descriptor = openSync(path, ...rest)
    paths.set(descriptor, path)
    return descriptor
  }
  fs.writeFileSync = (file, data, options) => {
    if (!matching.test(paths.get(file) ?? file) || ++seen !== nth) return writeFileSync(file, data, options)
    writeFileSync(file, data.slice(0, data.length >> 1), options)
    onFailure()
    throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' })
  }
  syncBuiltinESMExports()
  onTestFinished(() => {
    Object.assign(fs, { openSync, writeFileSync })
    syncBuiltinESMExports()
  })
}

describe('a failed write', () => {
  it.each([
    [/results\.jsonl/, 20, false],
    [/texts/, 9, false],
    [/cache.*\.json/, 5, false],
    [/spool/, 5, true],
    [/batches.*\.json\./, 1, true],
    [/batches.*\.json\./, 2, true],
    [/charged/, 5, true],
    [/cache.*\.json/, 5, true],
    [/results\.jsonl/, 22, true],
  ])('to %s (number %i, batch: %s) stops the calls, and a resume pays for none twice', async (path, nth, batch) => {
    const server = await serve({ delayMs: 2, batchEnded: () => true })
    const dir = scratch()
    const options = {
      ...{ sessions, strategies: ['thrift', 'naive'], windows: [1200], reader: SPEC, batch, concurrency: 4 },
      ...{
        out: join(dir, 'run'),
        cacheDir: join(dir, 'cache'),
        models: { [SPEC]: { price: { input: 1, output: 1 } } },
      },
    }
    let sentBefore = 0
    failWrite(path, nth, () => {
      sentBefore = server.requests.length
    })
    await expect(bench(options)).rejects.toMatchObject({ code: 'ENOSPC', message: expect.stringContaining(dir) })
    expect(server.requests.length - sentBefore).toBeLessThanOrEqual(4)
    if (!batch) expect((await Results.read(options.out)).spend).toHaveLength(server.requests.length)

    const run = await bench({ ...options, resume: true })
    expect(run.complete).toBe(true)
    expect(new Set(server.requests.map(({ text }) => text)).size).toBe(server.requests.length)
    // A cost that was logged but could not be marked as logged counts twice, which is the safe side.
    expect(run.spend.length - server.requests.length).toBe(path.source === 'charged' ? 1 : 0)
  })

  it('in a thread ends the run with its cause', async () => {
    const options = { sessions, strategies: ['naive'], jobs: 2, out: join(scratch(), 'run') }
    await bench(options)
    fs.rmSync(join(options.out, 'results.jsonl'))
    const file = join(options.out, 'texts', `${sha256('b').slice(0, 16)}.jsonl`)
    fs.rmSync(file)
    fs.symlinkSync(join(options.out, 'gone', 'away'), file)
    await expect(bench({ ...options, resume: true })).rejects.toMatchObject({ name: 'WriteFailed', code: 'ENOENT' })
  })

  it('leaves a file as it was, and nothing beside it', () => {
    const dir = scratch({ 'report.html': 'old' })
    failWrite(/report/, 1)
    expect(() => writeWholeFile(join(dir, 'report.html'), 'newer')).toThrow(/report.html could not be written .ENOSPC/)
    expect([fs.readdirSync(dir), fs.readFileSync(join(dir, 'report.html'), 'utf8')]).toEqual([['report.html'], 'old'])
  })
})
