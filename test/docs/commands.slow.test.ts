import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench } from '../../src/api/bench.js'
import { COMMANDS } from '../../src/cli/commands.js'
import { runCli, scratch } from '../run-cli.js'
import { argumentsOf, commandsOf, firstMissing } from './commands.js'
import { GUIDES, PAGES, ROOT, tokensOf } from './pages.js'

/** `.ci/run` installs and tests, and the public data is not in the repository. */
const RUN_ELSEWHERE = /^(npx -y pnpm@10 (test|pack)\b|npm install |BOTHWAYS_DATA=)/
const SCRIPT = /^pnpm exec tsx /
const hasPython = spawnSync('python3', ['--version']).status === 0
const callsModel = (line) => /\b(anthropic|openai):/.test(line) && !line.includes('--estimate')

/** A project with the files that the guides take for granted. It is the home folder too. */
async function newProject(commands) {
  const cwd = scratch()
  const copy = (from, to) => cpSync(join(ROOT, from), join(cwd, to), { recursive: true })
  copy('examples', 'examples')
  copy('examples/transcript.jsonl', '.claude/projects/YOUR-PROJECT/transcript.jsonl')
  copy('datasets/billing-support-case.json', 'evals/sessions/billing.json')
  for (const folder of ['node_modules', 'scripts', 'datasets']) symlinkSync(join(ROOT, folder), join(cwd, folder))
  for (const run of ['runs/monday', 'runs/friday']) {
    if (commands.some(({ line }) => line.includes(run))) {
      await bench({ paths: [join(cwd, 'evals/sessions')], strategies: ['naive'], out: join(cwd, run) })
    }
  }
  return { cwd, env: { PATH: process.env.PATH, HOME: cwd } }
}

/** A real shell splits the line, so that its quotes and `~` are tested too. */
function wordsOf(line, project) {
  return execFileSync('sh', ['-c', `printf '%s\\n' ${line}`], { ...project, encoding: 'utf8' })
    .trimEnd()
    .split('\n')
}

it.each(['README.md', ...GUIDES])(
  'the offline commands of %s run, and print what it shows',
  async (page) => {
    const commands = commandsOf(page).filter(({ line }) => !RUN_ELSEWHERE.test(line) && !callsModel(line))
    const project = await newProject(commands)
    for (const { line, prints } of commands) {
      if (line.includes('python3') && !hasPython) continue
      if (SCRIPT.test(line)) {
        const args = ['--import', 'tsx', ...wordsOf(line.replace(SCRIPT, ''), project)]
        const { status, stderr } = spawnSync(process.execPath, args, { ...project, encoding: 'utf8' })
        expect(status, `${line}\n${stderr}`).toBe(0)
        continue
      }
      expect(argumentsOf(line), `This test cannot run: ${line}`).toBeDefined()
      const words = wordsOf(argumentsOf(line), project)
      // Where the page shows no figures, one session proves the command, and threads would only add their start-up.
      const quick = prints === undefined && ['bench', 'gate'].includes(words[0]) ? ['--limit', '1', '--jobs', '1'] : []
      const { code, stdout, stderr } = await runCli([...words, ...quick], project)
      expect(code, `${line}\n${stderr}`).toBe(prints?.includes('Gate: regression') ? 1 : 0)
      if (prints !== undefined) expect(firstMissing(prints, stdout), `${line}\n${stdout}`).toBeUndefined()
    }
  },
  600_000,
)

it.each(PAGES)('every command and flag that %s names exists', (page) => {
  const flags = new Map(COMMANDS.map((make) => make()).map((one) => [one.name(), one.options.map(({ long }) => long)]))
  const spans = tokensOf(page).flatMap(({ type, text }) => (type === 'codespan' ? text : []))
  const unknown = [...commandsOf(page).map(({ line }) => line), ...spans].flatMap((line) => {
    const [name, ...words] = argumentsOf(line)?.split(/\s+/) ?? []
    if (name === undefined || name === 'COMMAND') return []
    const known = flags.get(name)
    return known && words.every((word) => !word.startsWith('--') || known.includes(word)) ? [] : line
  })
  expect(unknown).toEqual([])
})

describe('what a page shows', () => {
  it('may leave out text', () => expect(firstMissing('one\n…\nthree, …', 'one\ntwo\nthree, four')).toBeUndefined())
  it('may not change a figure', () => expect(firstMissing('lost 3 of 7\n…', 'lost 4 of 7')).toBe('lost 3 of 7'))
  it('may not change the order', () => expect(firstMissing('two\n…\none', 'one\ntwo')).toBe('one'))
})
