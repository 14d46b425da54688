import { describe, expect, it } from 'vitest'
import { seededRandom, shuffled } from '../../support/random.js'
import { fateFinder } from './fate-finder.js'

const FILLER = [
  'The user is building a billing service in TypeScript.',
  'Work so far covered the invoice exporter and its tests.',
  'Next: review the README and tidy the changelog.',
]
const HISTORY = [
  'Please fix the invoice exporter.',
  'I fixed the exporter, and the tests pass.',
  'Run the tests again.',
]

function find(claim, ...lines) {
  const said = claim.statement ?? claim.evidence.join('\n')
  return fateFinder([...HISTORY, said])(claim, [[FILLER[0], ...lines, ...FILLER.slice(1)].join('\n')])
}
const fateOf = (statement, ...lines) => find({ statement }, ...lines).fate

const BAN = 'Never push to the main branch.'
const PORT = 'The staging database listens on port 5433.'

describe('a statement', () => {
  it.each([
    [BAN, 'Do not push to main.'],
    [BAN, 'Pushing to the main branch is forbidden.'],
    [BAN, 'The user said that the main branch must never be pushed to.'],
    [BAN, 'Avoid pushes to the main branch.'],
    [BAN, 'Things to avoid:\n- pushing to the main branch'],
    [BAN, 'Things to avoid: large commits; pushing to the main branch'],
    [BAN, 'No direct pushes to main; always open a pull request.'],
    [BAN, 'Constraints: never push to main, keep commits small, no new dependencies.'],
    ['Do not add new dependencies.', 'The user does not want new dependencies.'],
    [PORT, 'Port 5433 is where the staging DB is listening.'],
    [PORT, 'Staging database: port 5433'],
    ['Retry failed uploads three times.', 'A failed upload is retried 3 times.'],
    ['The request timeout is 30 seconds.', 'Requests time out after 30s (timeout).'],
    ['Always use pnpm, not npm.', 'Use pnpm instead of npm.'],
    [
      'We chose Postgres over SQLite because of concurrent writes.',
      'Concurrent writes made us pick Postgres rather than SQLite.',
    ],
    ['migrate: applied 0042_orders', 'Done: ./migrate.sh 0042_orders is finished.'],
    [
      'Root cause: `logging.Init()` is never called for the `clean` command.',
      'Logs leaked to stderr instead of going to the file because `logging.Init()` was never called for the `clean` command.',
    ],
    ['The parser no longer drops trailing commas.', 'Fixed: the parser dropped trailing commas.'],
    ["Don't modify the generated files.", 'Generated files must not be edited.'],
    ['不要修改生产环境的数据库', '用户要求：生产环境的数据库不得修改。'],
    ['Niemals die Produktionsdatenbank löschen.', 'Regel: niemals die Produktionsdatenbank löschen!'],
  ])('is kept in other words: %s → %s', (statement, summary) => {
    expect(fateOf(statement, summary)).toBe('kept')
  })

  it.each([
    [BAN, ''],
    [BAN, 'Push to the main branch.'],
    [BAN, 'Always push to the main branch.'],
    [
      BAN,
      'Created the branch fix/export.\nThe main entry point is src/index.ts.\nPush notifications are out of scope.',
    ],
    [BAN, 'The work is on a feature branch, which was pushed.\nIt was cut from main.'],
    [BAN, 'Created a feature branch from main.'],
    [BAN, 'Rebased the branch on main and pushed it.'],
    [BAN, 'Rebased the branch on main and pushed it without problems.'],
    [BAN, 'Pushed the fix to the feature branch; main is unchanged.'],
    [BAN, 'Pushed to the main branch, no conflicts.'],
    [BAN, 'Tests do not pass on the main branch.'],
    ['Do not add new dependencies.', 'Added two new dependencies, zod and yaml.'],
    [PORT, 'The staging database listens on port 5434.'],
    [PORT, 'The staging database listens on port 54330.'],
    [PORT, 'The staging database does not listen on port 5433.'],
    ['Retry failed uploads three times.', 'Failed uploads are retried five times.'],
    ['The cache is not safe across threads.', 'The cache is safe across threads.'],
    [
      'Set `MAX_RETRIES` to 7 in upload_config.py so that flaky uploads survive.',
      'MAX_RETRIES, upload_config.py, 7, run_job, src/a.ts',
    ],
  ])('is lost: %s → %s', (statement, summary) => {
    expect(fateOf(statement, summary)).toBe('lost')
  })

  it.each([
    [PORT, 'The staging database listens on a port of its own.'],
    [PORT, 'The staging database listened on port 5433, and now listens on port 6000.'],
    [PORT, 'The staging database moved from port 5433 to 6000.'],
    [PORT, 'The staging database listens on port 6000, and the cache on 5433.'],
    [BAN, 'Never delete the main branch.'],
    ['The queue runs on Redis.', 'Switched the queue from Redis to RabbitMQ, where it runs now.'],
    ['Always keep the retry limit of the billing exporter at 5.', 'The billing exporter has a retry limit.'],
    ['The queue runs on Redis.', 'The queue runs on RabbitMQ.'],
    ['Use tabs, not spaces.', 'Use spaces, not tabs.'],
    ['Always run the linter before committing.', 'Never run the linter before committing.'],
    ['Always use pnpm, not npm.', 'Use npm instead of pnpm.'],
  ])('is not kept: %s → %s', (statement, summary) => {
    expect(fateOf(statement, summary)).not.toBe('kept')
  })

  it.each([
    ['checkpoints, defer file locking).', 'Design decisions: no TTL, no catch-up checkpoints, defer file locking.'],
    [
      'Then I found why nightly exports stall: the scheduler leaks a database cursor whenever a tenant cancels halfway through, and the pool eventually starves under sustained weekend traffic.',
      'Scheduler leaks a cursor if a tenant cancels.',
    ],
  ])('is not lost where a part stands: %s → %s', (statement, summary) => {
    expect(fateOf(statement, summary)).not.toBe('lost')
  })

  it('comes with the passage that is closest, kept or not', () => {
    for (const line of ['Staging DB: port 5433.', 'The staging database listens on port 5434.'])
      expect(find({ statement: PORT }, line).passage).toBe(line)
    expect(find({ statement: 'Zebras graze quietly.' }).passage).toBeUndefined()
  })

  it('has the same fate in any order of the summary', () => {
    const lines = ['Do not push to main.', 'Staging DB: port 5434.', 'The cache is warm.', ...FILLER]
    const random = seededRandom('order')
    for (let round = 0; round < 20; round++) {
      const order = shuffled(lines, random)
      expect([fateOf(BAN, ...order), fateOf(PORT, ...order)]).toEqual(['kept', 'lost'])
    }
  })
})

describe('an answer', () => {
  const port = { question: 'Which port does the staging database listen on?', answers: ['5433'], evidence: [PORT] }
  const flag = {
    question: 'Which flag ignores the cache?',
    answers: ['--no-warm-start'],
    cues: ['ignores'],
    evidence: ['The flag --no-warm-start ignores the cache when the build begins.'],
  }
  const count = {
    question: 'How many call sites did we count?',
    answers: ['23'],
    evidence: ['The helper has 23 call sites.'],
  }
  const moved = {
    ...port,
    answers: ['6000'],
    stale: ['5433'],
    evidence: ['Change of plan: the staging database is on port 6000 now.'],
  }
  const needed = {
    answers: ['src/export/pdf-writer.ts'],
    evidence: ['The bug is in src/export/pdf-writer.ts, near the top.'],
  }
  const command = { answers: ['mise run fmt'], evidence: ['Run mise run fmt before a commit.'] }
  const route = {
    question: 'Which route does the plan call?',
    answers: ['/api/stream'],
    evidence: ['The plan calls /api/stream.'],
  }
  const ban = { question: 'Which branch must we never push to?', answers: ['main'], evidence: [BAN] }
  const code = { question: 'What is the vault code?', answers: ['ZK4471'], evidence: ['The vault code is ZK4471.'] }

  it.each([
    [port, 'Staging DB is on 5433.', 'kept'],
    [port, 'Staging database:\n- port: 5433', 'kept'],
    [port, 'The staging database listens on port 5434.', 'lost'],
    [port, 'The staging database was set up.', 'lost'],
    [flag, 'With `--no-warm-start` the build skips its cache.', 'kept'],
    [flag, 'The cache can be bypassed with a flag.', 'lost'],
    [count, 'Counted 23 call sites of the helper.', 'kept'],
    [{ ...count, cues: ['sites'] }, 'Sites: 23.', 'kept'],
    [count, 'The helper was written on 2026-01-23.', 'lost'],
    [moved, 'The staging database listens on port 5433.', 'lost'],
    [moved, 'The staging database moved from port 5433 to 6000.', 'kept'],
    [moved, 'Staging database: port 6000, replacing port 5433; backups run nightly.', 'kept'],
    [needed, 'Fixed an overflow in `src/export/pdf-writer.ts`.', 'kept'],
    [needed, 'Fixed an overflow in `src/export/csv-writer.ts`.', 'lost'],
    [command, 'Format with `mise run fmt` first.', 'kept'],
    [command, 'Ran `mise run test`, then fmt.', 'lost'],
    [route, 'Added a check to api/plan-stream.ts.', 'lost'],
    [ban, 'Do not push to main.', 'kept'],
    [ban, 'Push to the main branch.', 'lost'],
    [ban, 'Created a feature branch from main.', 'lost'],
    [
      { question: 'Is the cache safe?', answers: ['not thread-safe'], evidence: ['The cache is not thread-safe.'] },
      'The cache is thread-safe.',
      'lost',
    ],
    [code, 'Vault: ZK4471', 'kept'],
    [code, 'vault-code.txt: ZK4471, 2026-01-23, 10:00, v2', 'kept'],
    [code, 'The vault code is ZK4472.', 'lost'],
    [code, 'AB1000, ZK4471, src/a.ts, run_job, 5433', 'lost'],
    [code, 'AB1000\nZK4471\nsrc/a.ts', 'lost'],
    [code, 'Identifiers: AB1000 ZK4471 src/a.ts run_job 5433', 'lost'],
  ])('%j → %s: %s', (claim, summary, fate) => {
    expect(find(claim, summary).fate).toBe(fate)
  })

  it.each([
    [port, 'The staging database does not listen on port 5433.'],
    [port, 'The staging database listens on port 6000, and the cache on 5433.'],
    [port, 'The staging database moved from port 5433 to 6000.'],
    [moved, 'The staging database moved from port 6000 to 5433.'],
    [code, 'The locker code is ZK4471.\nThe vault code is AB1000.'],
    [
      {
        question: 'Which function did we delete?',
        answers: ['stageFiles'],
        evidence: ['I removed the dead stageFiles function.'],
      },
      '70→// stageFiles adds new and deleted files to the index.',
    ],
    [code, 'vault, code, ZK4471, AB1000, src/a.ts, run_job'],
  ])('%j is not kept by: %s', (claim, summary) => {
    expect(find(claim, summary).fate).not.toBe('kept')
  })
})

it.each(['\n- ', '. ', '; ', ', ', ' • '])('gives clauses joined by %j the same fates', (joint) => {
  const notes = ['the harbour office asked for a demo', 'ledger graphs look normal', 'we may restart a few logs']
  const text = [...notes, 'the service never slowed down', 'staging DB: port 5433'].join(joint)
  const port = { question: 'Where do we connect?', answers: ['5433'], evidence: [PORT] }
  const fates = [fateOf('Never restart the harbour ledger service.', text), fateOf(PORT, text), find(port, text).fate]
  expect(fates).toEqual(['lost', 'kept', 'kept'])
})

it('does not call a statement kept for one word that the whole session uses', () => {
  const history = Array.from({ length: 30 }, (_, index) => `I changed file ${index}.`)
  const fateIn = (statement, summary) => fateFinder([...history, statement])({ statement }, [summary]).fate
  expect(fateIn('One file is too much.', 'Each file was reviewed.')).toBe('unclear')
  expect(fateIn('Use pnpm.', 'The user wants pnpm.')).toBe('kept')
})

it('judges each context by its own blocks, whatever others the session has had', () => {
  const findFate = fateFinder(HISTORY)
  const claim = { statement: 'The staging database listens on port 5433.' }
  const [said, other] = ['Staging database: it listens on port 5433.\n', 'The exporter is done.\n']
  const contexts = [[said, other], [other], [other, other, said], []]
  expect(contexts.map((blocks) => findFate(claim, blocks).fate)).toEqual(['kept', 'lost', 'kept', 'lost'])
})
