import { execFileSync } from 'node:child_process'
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, it } from 'vitest'
import { addProbes, audit, compare, gate, importSessions, report, updateBaseline } from '../src/index.js'
import { sharedTexts } from '../src/store/for-sharing.js'
import { readTexts } from '../src/store/texts.js'
import { lockerSessions, PROMPTS, SCRIPTED, SMALL, serveSummaries } from './gate-fixture.js'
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
const exact = { ...options, redact: false }

function reportsIn(dir) {
  const names = readdirSync(dir).filter((name) => /\.(csv|html|md|xml|json)$/.test(name))
  expect(names).not.toEqual([])
  return names.map((name) => readFileSync(join(dir, name), 'utf8')).join('\n')
}

function expectNoSecret(text) {
  expect([password, github].filter((secret) => text.includes(secret))).toEqual([])
}

function allIn(dir) {
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8')).join('\n')
}

it.each([importSessions, addProbes])(
  'writes a private file without what any session shows to be secret (%#)',
  async (write) => {
    const [out, warnings] = [join(scratch(), 'out.jsonl'), []]
    const written = await write({ sessions, out, onWarning: (text) => warnings.push(text) })
    expectNoSecret(readFileSync(out, 'utf8'))
    expect([written.probes, written.redacted, warnings.length]).toEqual([1, { values: 2, probes: 2 }, 1])
    if (process.platform !== 'win32') expect(statSync(out).mode & 0o777).toBe(0o600)
  },
)

it('keeps the text exact under --no-redact, and a flag overrides a config either way', async () => {
  const cwd = scratch({ 's.json': sessions, 'c.yaml': { redact: false, strategies: ['full'] } })
  await runCli(['import', 's.json', '--out', 'out.jsonl', '--no-redact'], { cwd })
  expect(readFileSync(join(cwd, 'out.jsonl'), 'utf8')).toContain(password)
  await runCli(['bench', 's.json', '--config', 'c.yaml', '--out', 'exact'], { cwd })
  expect(allIn(join(cwd, 'exact'))).toContain(password)
  await runCli(['bench', 's.json', '--config', 'c.yaml', '--redact', '--out', 'clean'], { cwd })
  expectNoSecret(allIn(join(cwd, 'clean')))
})

it('stores no secret in a run or a shard, counts what it touched, and resumes only as it began', async () => {
  const run = await benchIn({ ...options, strategies: ['full'] })
  const shard = await benchIn({ ...options, shard: { index: 1, count: 3 } })
  expectNoSecret(allIn(run.dir) + allIn(shard.dir))
  expect(run.rows.map(({ session }) => session)).toEqual(['labelled'])
  expect([run.manifest.redacted, shard.manifest.redacted]).toEqual(Array(2).fill({ values: 2, probes: 2 }))
  const again = { ...options, strategies: ['full'], out: run.dir, resume: true }
  expect((await benchIn(again)).complete).toBe(true)
  await expect(benchIn({ ...again, redact: false })).rejects.toThrow(/--no-redact/)
})

it.each([true, false])("mines no probe on another session's secret (redact: %s)", async (redact) => {
  const step = (command) => assistant('', { toolCalls: [{ name: 'shell', args: { command }, result: 'done' }] })
  const messages = [
    user(`Get in with ${password} and build orders_v71.sql.`),
    ...smallTalk(12),
    step(`enter ${password} orders_v71.sql`),
  ]
  const minedWith = async (...others) => {
    const given = { ...options, sessions: [{ id: 'mined', messages }, ...others], redact, plant: 2 }
    const run = await benchIn(given)
    expect((await benchIn({ ...given, out: run.dir, resume: true })).complete).toBe(true)
    return JSON.stringify(run.sessions[0].probes)
  }
  expect(await minedWith()).toContain(password)
  const probes = await minedWith(labelled)
  expectNoSecret(probes)
  expect(probes).toContain('orders_v71.sql')
})

it('gates two prompts on redacted sessions with mined probes, and resumes that', async () => {
  const { requests } = await serveSummaries()
  const mined = lockerSessions().map(({ probes: _, messages, ...rest }) => ({
    ...rest,
    messages: [user(`Never deploy on a Friday. Log in with password ${password}.`), assistant('Noted.'), ...messages],
  }))
  const prompts = { prompt: PROMPTS['harmless.md'], against: PROMPTS['old.md'] }
  const given = { ...SMALL, ...prompts, sessions: mined, summarizer: SCRIPTED, cacheDir: false, out: scratch() }
  const { verdict } = await gate({ ...given, repeats: 1 })
  expect((await gate({ ...given, repeats: 1, resume: true })).verdict).toBe(verdict)
  expect(requests.some(({ text }) => text.includes('[REDACTED]'))).toBe(true)
  expectNoSecret(requests.map(({ text }) => text) + allIn(given.out))
})

it('takes nothing in the bundled dataset, nor a planted detail, for a secret', async () => {
  const out = join(scratch(), 'out.jsonl')
  await addProbes({ plant: 16, redact: false, out })
  expect((await importSessions({ paths: [out], out: join(scratch(), 'again.jsonl') })).redacted).toBeUndefined()
})

it('masks an exact run that is compared with a redacted one', async () => {
  const runWith = (use, redact) =>
    benchIn({ ...options, sessions: [quiet, labelled], redact, strategies: [{ use, label: 'ours' }] })
  const quiet = {
    ...bare,
    probes: [{ id: 'p', question: 'How do we get in?', answers: ['log in'], evidence: ['said'] }],
  }
  const [before, after] = [await runWith('full', false), await runWith('naive', true)]
  await compare(before.dir, after.dir, { out: join(scratch(), 'out') })
  expect((await readTexts(before.dir, 'bare')).join()).toContain(password)
  expectNoSecret((await sharedTexts(after, 'bare', before.dir)).join())
})

it('scores a probe that asks for a secret, masks it in the reports, and warns', async () => {
  const warnings = []
  const run = await benchIn({ ...exact, strategies: ['full'], onWarning: (text) => warnings.push(text) })
  expect(run.rows.map(({ retained }) => retained)).toEqual([true, true, true])
  expectNoSecret(reportsIn(run.dir) + warnings)
  expect(reportsIn(run.dir)).toContain('door 7')
  expect(warnings).toEqual([expect.stringContaining('bare, probe "p"; token, probe "p"')])
})

it('masks later, in a shard that has no line with the label', async () => {
  const { dir } = await benchIn({ ...exact, shard: { index: 1, count: 3 } })
  expectNoSecret(reportsIn(dir))
  const { stdout } = await runCli(['explain', dir, 'bare', 'p', '--context'], { cwd: dir })
  expect(stdout).toContain('Always log in with [REDACTED] there.')
  expectNoSecret(stdout)
})

it('masks the reports of an older run, which has no fingerprints', async () => {
  const { dir } = await benchIn({ ...exact, strategies: ['full', 'naive'] })
  rmSync(join(dir, 'texts', 'fingerprints.json'))
  const { stdout, stderr } = await runCli(['report', dir], { cwd: dir })
  expectNoSecret(reportsIn(dir) + stdout + stderr)
  expect(stderr).toContain('looks like a secret')
})

it("masks a comparison's reports, and writes no secret to a baseline", async () => {
  const runWith = (use) => benchIn({ ...exact, strategies: [{ use, label: 'ours' }] })
  const [before, after] = [await runWith('full'), await runWith('naive')]
  const comparison = await compare(before.dir, after.dir, { out: join(scratch(), 'out') })
  expect(comparison.arms[0].lost.map(({ expected }) => expected)).toContainEqual(['[REDACTED]'])
  expectNoSecret(reportsIn(comparison.dir))

  const baseline = join(scratch(), 'baseline')
  await updateBaseline({ ...exact, baseline, out: join(scratch(), 'out') })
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
