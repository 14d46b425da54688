import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { readLabelled } from '../scripts/audit-accuracy/labels.js'
import { buildSet } from '../scripts/real-compact/build-set.js'
import { readLabelRows, readQuestions, readSources } from '../scripts/real-compact/committed-set.js'
import { readResults } from '../scripts/real-compact/read-results.js'
import { atCompaction, runArms } from '../scripts/real-compact/run-arms.js'
import { leadsTable, overallTable } from '../scripts/real-compact/tables.js'
import { scratch } from './run-cli.js'

const lines = (records) => records.map((record) => JSON.stringify(record)).join('\n')
const said = (type, text, more) => ({ type, message: { role: type, content: [{ type: 'text', text }] }, ...more })

/** Claude Code's format: m1 to m4, a compaction that keeps the port and drops the branch, then m5. */
const TRANSCRIPT = lines(
  [
    said('user', 'The staging database listens on port 5433.'),
    said('assistant', 'Noted.'),
    said('user', 'Release only from the branch harbour-lights.'),
    said('assistant', 'Understood.'),
    { type: 'system', subtype: 'compact_boundary', content: 'Conversation compacted' },
    said('user', 'The staging database listens on port 5433.', { isCompactSummary: true }),
    said('assistant', 'Going on with the work, which takes a good many more words than the summary had.'),
  ].map((record, place) => ({
    uuid: `u${place}`,
    parentUuid: place ? `u${place - 1}` : null,
    sessionId: 'x',
    ...record,
  })),
)
const question = (id, text, answer, evidence, more) => ({
  ...{ session: 'aa', id, kind: 'fact', question: text, answers: [answer], evidence: [evidence], after: 'm5' },
  ...more,
})
const PORT = question('L1', 'On which port does the staging database listen?', '5433', 'm1')
const BRANCH = question('L2', 'From which branch do we release?', 'harbour-lights', 'm3')

/** A repository that has the transcripts in a commit, and none of them checked out. */
function repository() {
  const clone = scratch({ 'a.jsonl': TRANSCRIPT, 'b.jsonl': TRANSCRIPT, 'junk.jsonl': 'not a transcript' })
  const env = { PATH: process.env.PATH, HOME: clone, GIT_CONFIG_NOSYSTEM: '1' }
  const git = (...args) => execFileSync('git', ['-C', clone, ...args], { env, encoding: 'utf8' }).trim()
  git('init', '-q', '-b', 'checkpoints')
  git('add', '.')
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Add transcripts')
  rmSync(join(clone, 'a.jsonl'))
  return { clone, commit: git('rev-parse', 'HEAD') }
}

function setOf(commit, paths, questions) {
  const sources = Object.entries(paths).map(([id, path]) => `${id},made/up,${commit},${path}`)
  const labels = questions.map(({ id }) => `aa,1,${id},fact,must,1,m1,${id === 'L1' ? 'kept' : 'absent'}`)
  return scratch({
    'sources.csv': ['session,repo,commit,path', ...sources].join('\n'),
    'questions.jsonl': lines(questions),
    'labels.csv': ['session,compaction,probe,kind,priority,compactions_since,evidence,label', ...labels].join('\n'),
  })
}

describe('the committed set', () => {
  it('has a label for each question, a source for each session, and no column of quotations', () => {
    const [questions, labels] = [readQuestions(), readLabelRows()]
    expect(labels.map((row) => [row.session, row.probe, row.kind, [row.evidence]])).toEqual(
      questions.map((one) => [one.session, one.id, one.kind, one.evidence]),
    )
    expect(readSources().map(({ session }) => session)).toEqual(
      expect.arrayContaining(labels.map((row) => row.session)),
    )
    expect(Object.keys(labels[0]).join()).toBe(
      'session,compaction,probe,kind,priority,compactions_since,evidence,label',
    )
    expect(new Set(questions.flatMap(Object.keys))).toEqual(new Set([...Object.keys(PORT), 'origin']))
  })

  it('labels a built set, in which a missing session moves no other into the held-out part', () => {
    const data = scratch()
    mkdirSync(join(data, 'real-compactions'))
    const [, second, third] = new Set(readLabelRows().map(({ session }) => session))
    const sessions = [second, third].map((id) => ({ id, messages: [], probes: [{ id: 'L1' }] }))
    writeFileSync(join(data, 'real-compactions', 'labelled.jsonl'), lines(sessions))
    expect(readLabelled(data).map(({ heldOut, labels }) => [heldOut, labels.length])).toEqual([
      [false, 1],
      [true, 1],
    ])
  })
})

describe('building from a clone', () => {
  it('reads git objects, attaches the sound probes, and names all that it leaves out', async () => {
    const { clone, commit } = repository()
    const questions = [
      PORT,
      { ...BRANCH, evidence: ['m9'] },
      { ...BRANCH, id: 'L3', evidence: ['m2'] },
      { ...BRANCH, id: 'L4', after: 'm4' },
    ]
    const set = setOf(commit, { aa: 'a.jsonl', bb: 'b.jsonl', cc: 'gone.jsonl', dd: 'junk.jsonl' }, questions)
    const { labelled, unlabelled, missing } = await buildSet(clone, () => {}, set)
    expect(labelled).toMatchObject([{ id: 'aa', probes: [{ id: 'L1', origin: 'model-labelled' }] }])
    expect(unlabelled).toMatchObject([{ id: 'bb', compactions: [{ after: 'm4' }] }])
    expect(missing).toEqual([
      'aa, probe L2: the transcript has no m9.',
      'aa, probe L3: no answer stands in m2.',
      'aa, probe L4: m4 does not follow compaction 1.',
      `cc: gone.jsonl is not in commit ${commit.slice(0, 7)}.`,
      expect.stringMatching(/^dd: junk\.jsonl/),
    ])
  })

  it('says how to fetch a commit that the clone lacks, and refuses a folder that is no clone', async () => {
    await expect(buildSet(repository().clone, () => {})).rejects.toThrow(/git fetch origin 394f81f/)
    await expect(buildSet(join(scratch(), 'none'), () => {})).rejects.toThrow(/not a git repository/)
  })
})

it('holds the rivals to the size of the summary alone, and tabulates the run', async () => {
  const { clone, commit } = repository()
  const set = setOf(commit, { aa: 'a.jsonl' }, [PORT, BRANCH])
  const [session] = (await buildSet(clone, () => {}, set)).labelled
  const labels = session.probes.map((probe) => ({ probe, compaction: 1 }))
  const out = join(scratch(), 'run')
  await runArms([atCompaction({ session, labels })], out)

  const results = readResults(out, readLabelRows(set))
  const sizes = [...results[0].arms.values()].map((cells) => +cells.context_tokens)
  expect(sizes).toHaveLength(5)
  expect(Math.max(...sizes)).toBe(+results[0].arms.get('recorded').context_tokens)
  // The summary has 10 tokens or so, and the reply after it as many again.
  expect(Math.max(...sizes)).toBeLessThan(16)
  expect(overallTable('Title', results)).toMatch(/Labelled kept \(2\) \| 0\.50 .*`retained` \(2\) \| 0\.50 /s)

  const perfect = results.map((one) => ({ ...one, arms: new Map(one.arms).set('thrift', { unprompted: '1' }) }))
  expect(leadsTable(perfect)).toContain('| `unprompted` | All | +0.50 |')
  const older = perfect.map((one) => (one.probe === 'L2' ? { ...one, compactions_since: '2' } : one))
  expect(leadsTable(older)).toMatch(/One compaction \| \+?0\.00 .*\n.*Two or more \| \+1\.00 /)

  const csv = join(out, 'probes.csv')
  writeFileSync(csv, readFileSync(csv, 'utf8').replace(',ok,', ',error,'))
  expect(() => readResults(out, readLabelRows(set))).toThrow(/is incomplete/)
})
