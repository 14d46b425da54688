// What a run's reports say first, where the plain figures would mislead.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { compare } from '../src/index.js'
import { notesOf } from '../src/reports/bench-verdict.js'
import { comparisonHtml } from '../src/reports/comparison-page.js'
import { runText } from '../src/reports/run-text.js'
import { runCli, scratch } from './run-cli.js'
import { assistant, benchIn, lockerSession, smallTalk, user } from './sessions.js'

const rule = user('Never push to the main branch.', { id: 'rule' })

it('counts a detail once, however many compactions it is asked for after', async () => {
  const stretch = (id) => [
    ...smallTalk(2),
    assistant('Done.', { id }),
    user('Go on.'),
    assistant('Yes.', { id: `after-${id}` }),
  ]
  const cuts = ['one', 'two']
  const session = {
    id: 's',
    messages: [rule, ...cuts.flatMap(stretch)],
    compactions: cuts.map((after) => ({ after, summary: 'Rain.' })),
    probes: cuts.map((id) => ({ id, statement: rule.content, evidence: ['rule'], after: `after-${id}` })),
  }
  const run = await benchIn({ sessions: [session], strategies: ['recorded'] })
  expect(run.rows.map(({ fate }) => fate)).toEqual(['lost', 'lost'])
  expect(runText(run)).toContain('lost 1 of 1 detail ')
})

it('explains a transcript that never compacted, and not a dataset', async () => {
  const notes = async (session) => notesOf(await benchIn({ sessions: [session], windows: [32_000] })).join()
  const transcript = await notes({ id: 's', messages: [rule, ...smallTalk(4)] })
  expect(transcript).toMatch(/never compacted.*shorter than the window/)
  expect(await notes(lockerSession('a'))).not.toContain('never compacted')
})

it('gives no counts for an arm that was not compared', async () => {
  const run = await benchIn({ sessions: [lockerSession('a')], strategies: ['tail'] })
  const { dir, ...comparison } = await compare(run.dir, run.dir, { out: scratch() })
  const arms = comparison.arms.map((arm) => ({ ...arm, verdict: 'not-compared', difference: undefined }))
  expect(readFileSync(join(dir, 'report.html'), 'utf8')).toContain('0 probes lost')
  expect(await comparisonHtml({ ...comparison, arms }, run, run, dir)).not.toContain('0 probes lost')
})

it('quotes the paths in the commands that it suggests', async () => {
  const run = await benchIn({ sessions: [lockerSession('a')], windows: [900], out: join(scratch(), 'my run') })
  const { stdout } = await runCli(['report', run.dir], {})
  const commands = stdout
    .slice(stdout.indexOf('Next:'))
    .split('\n')
    .filter((line) => line.includes('my run'))
  expect(commands).toHaveLength(3)
  for (const command of commands) expect(command).toContain(` '${run.dir}`)
})
