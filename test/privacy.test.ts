import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { audit, compare, importSessions, report, updateBaseline } from '../src/index.js'
import { filler, github } from './made-up-secrets.js'
import { runCli, scratch } from './run-cli.js'
import { assistant, benchIn, smallTalk, user } from './sessions.js'

const password = filler(12, 'Hw3nZ8cY5dJ')
const asking = (id, said, answer) => ({
  id,
  messages: [user(said, { id: 'said' }), assistant('Noted.'), ...smallTalk(40)],
  probes: [{ id: 'p', question: 'What gets us in?', answers: [answer], evidence: ['said'] }],
})
const bare = asking('bare', `Always log in with ${password} there.`, password)
const token = asking('token', `Push with ${github} today.`, github)
// Its first message is in no context and is no evidence, so no run stores it.
const labelled = asking('labelled', 'We get in by door 7.', 'door 7')
labelled.messages = [user(`DB_${'PASSWORD'}=${password}`), assistant('Set.'), ...labelled.messages]
const sessions = [bare, token, labelled]
const options = { sessions, strategies: ['naive'], windows: [1024], outputReserve: 256 }

function reportsIn(dir) {
  const names = readdirSync(dir).filter((name) => /\.(csv|html|md|xml|json)$/.test(name))
  expect(names).not.toEqual([])
  return names.map((name) => readFileSync(join(dir, name), 'utf8')).join('\n')
}

function expectNoSecret(text) {
  expect([password, github].filter((secret) => text.includes(secret))).toEqual([])
}

it('--redact blanks a password that only a later session shows to be one', async () => {
  const out = join(scratch(), 'out.jsonl')
  await importSessions({ sessions, redact: true, out })
  expectNoSecret(readFileSync(out, 'utf8'))
})

it('warns of secrets in converted sessions', async () => {
  const warnings = []
  await importSessions({ sessions, out: join(scratch(), 'out.jsonl'), onWarning: (text) => warnings.push(text) })
  expect(warnings).toEqual([expect.stringContaining('Add --redact')])
})

it('scores a probe that asks for a secret, masks it in the reports, and warns', async () => {
  const warnings = []
  const run = await benchIn({ ...options, strategies: ['full'], onWarning: (text) => warnings.push(text) })
  expect(run.rows.map(({ retained }) => retained)).toEqual([true, true, true])
  expectNoSecret(reportsIn(run.dir) + warnings)
  expect(reportsIn(run.dir)).toContain('door 7')
  expect(warnings).toEqual([expect.stringContaining('bare, probe "p"; token, probe "p"')])
})

it('masks later, in a shard that has no line with the label', async () => {
  const { dir } = await benchIn({ ...options, shard: { index: 1, count: 3 } })
  expectNoSecret(reportsIn(dir))
  const { stdout } = await runCli(['explain', dir, 'bare', 'p', '--context'], { cwd: dir })
  expect(stdout).toContain('Always log in with [REDACTED] there.')
  expectNoSecret(stdout)
})

it('masks the reports of an older run, which has no fingerprints', async () => {
  const { dir } = await benchIn({ ...options, strategies: ['full', 'naive'] })
  rmSync(join(dir, 'texts', 'fingerprints.json'))
  const { stdout, stderr } = await runCli(['report', dir], { cwd: dir })
  expectNoSecret(reportsIn(dir) + stdout + stderr)
  expect(stderr).toContain('looks like a secret')
})

it("masks a comparison's reports, and writes no secret to a baseline", async () => {
  const runWith = (use) => benchIn({ ...options, strategies: [{ use, label: 'ours' }] })
  const [before, after] = [await runWith('full'), await runWith('naive')]
  const comparison = await compare(before.dir, after.dir, { out: join(scratch(), 'out') })
  expect(comparison.arms[0].lost.map(({ expected }) => expected)).toContainEqual(['[REDACTED]'])
  expectNoSecret(reportsIn(comparison.dir))

  const baseline = join(scratch(), 'baseline')
  await updateBaseline({ ...options, baseline, out: join(scratch(), 'out') })
  expectNoSecret(reportsIn(baseline))
})

it("masks an audit's findings", async () => {
  const messages = bare.messages.map((message, index) => ({ id: `m${index}`, ...message }))
  const compacted = { id: 'compacted', messages, compactions: [{ after: 'm9', summary: `Pushed with ${github}.` }] }
  const result = await audit({ sessions: [compacted, labelled], out: join(scratch(), 'out') })
  expect(reportsIn(result.dir)).toContain('Always log in with [REDACTED]')
  expectNoSecret(reportsIn(result.dir) + JSON.stringify(result))
})

it.skipIf(process.platform === 'win32')('keeps other users out of what a run stores', async () => {
  const modeOf = (...path) => statSync(join(...path)).mode & 0o777
  const { dir } = await benchIn(options)
  const copy = join(scratch(), 'copy')
  await report([dir], { out: copy })
  expect([modeOf(dir), modeOf(copy)]).toEqual([0o700, 0o700])

  const out = join(scratch(), 'own')
  mkdirSync(out)
  chmodSync(out, 0o755)
  await benchIn({ ...options, out })
  expect([modeOf(out), modeOf(out, 'texts'), modeOf(out, 'results.jsonl')]).toEqual([0o755, 0o700, 0o600])
})

it('lets git stage a baseline, and nothing of a run', async () => {
  const dir = scratch()
  const git = (...args) => execFileSync('git', args, { cwd: dir, encoding: 'utf8' })
  git('init', '-q')
  mkdirSync(join(dir, 'empty'))
  await benchIn({ ...options, out: join(dir, 'empty') })
  await benchIn({ ...options, out: join(dir, 'runs') })
  await updateBaseline({ ...options, baseline: join(dir, 'runs', 'baseline'), out: join(dir, 'gate') })
  expect(git('ls-files', '--others', '--exclude-standard')).toBe('runs/baseline/baseline.json\n')
})
