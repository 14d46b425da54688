import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { bench, explain, report } from '../src/index.js'
import { scratch } from './run-cli.js'
import { lockerSession } from './sessions.js'

it.each([
  ['gone', (file) => rmSync(join(file, '..'), { recursive: true })],
  ['cut', (file) => writeFileSync(file, readFileSync(file).subarray(0, -5))],
  ['short of a line', (file) => writeFileSync(file, readFileSync(file, 'utf8').replace(/.*\n/, ''))],
])('texts that are %s are refused by a resume and by explain, and left out of the page', async (_, damage) => {
  const options = { sessions: [lockerSession('a', { gap: 1 })], strategies: ['naive'], out: scratch() }
  await bench(options)
  const texts = join(options.out, 'texts')
  damage(
    join(
      texts,
      readdirSync(texts).find((name) => name.endsWith('.jsonl')),
    ),
  )

  const refusal = { name: 'InputError', message: expect.stringMatching(/texts of session "a".*Restore it/) }
  await expect(bench({ ...options, resume: true })).rejects.toMatchObject(refusal)
  await expect(explain(options.out, 'a', 'p1')).rejects.toMatchObject(refusal)
  expect((await report([options.out])).complete).toBe(true)
  expect(readFileSync(join(options.out, 'report.html'), 'utf8')).toContain('is missing or cut short')
})
