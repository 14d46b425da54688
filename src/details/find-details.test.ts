import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { maskSecrets } from '../privacy/scan-text.js'
import { type PlainMessage, toTurns } from '../turns/to-turns.js'
import { LONGEST_DETAIL } from './detail.js'
import { findDetails } from './details-at.js'
import { DetailFinder } from './find-details.js'

const user = (content: string): PlainMessage => ({ role: 'user', content })
const agent = (content = 'Understood.'): PlainMessage => ({ role: 'assistant', content })
const call = (name: string, args: unknown, result = 'ok', content = ''): PlainMessage => ({
  role: 'assistant',
  content,
  toolCalls: [{ name, args, result }],
})
const turnsOf = (messages: PlainMessage[]) => toTurns(messages, () => 0)
const details = (...messages: PlainMessage[]) => findDetails(turnsOf(messages))
const found = (...messages: PlainMessage[]) => details(...messages).map(({ kind, text }) => `${kind}: ${text}`)
const textsOf = (kind: string, ...messages: PlainMessage[]) =>
  details(...messages).flatMap((detail) => (detail.kind === kind ? [detail.text] : []))

describe('instructions', () => {
  it('takes each rule by itself, ahead of the request beside it', () => {
    const prompt = 'Move the orders table to the new schema. Never push to the main branch. Do not use mocks in tests.'
    expect(found(user(prompt), agent())).toEqual([
      'instruction: Never push to the main branch.',
      'instruction: Do not use mocks in tests.',
      'decision: Move the orders table to the new schema.',
    ])
  })

  it.each([
    'Always ask me before deleting any file.',
    'oh and dont touch the lockfile, it is frozen',
    'Please don’t rename public functions.',
    'From now on, write dates as ISO 8601.',
    'No new dependencies without asking.',
    'Generated files must not be edited by hand.',
    '테스트 파일은 절대 수정하지 마세요.',
    '本番のデータは絶対に消さないでください。',
  ])('knows "%s" for one', (rule) => {
    expect(textsOf('instruction', user(rule), agent())).toEqual([rule])
  })

  it.each([
    'I looked in the cache folder and never found the lock file.',
    'The nightly export always fails on Mondays.',
    "Don't commit the parser change yet.",
    "I don't know where the config lives.",
    'Should we always retry failed uploads?',
    'Make sure the parser tests pass.',
    'He said you should never deploy on a Friday.',
    'Rename the upload helper to sendChunk.',
  ])('does not take "%s" for one', (remark) => {
    expect(textsOf('instruction', user(remark), agent())).toEqual([])
  })

  it('takes each item of a list of rules for one', () => {
    expect(textsOf('instruction', user('Ground rules:\n- tabs for indentation\n- small commits'), agent())).toEqual([
      'tabs for indentation',
      'small commits',
    ])
  })

  it('reads what was typed above a plan, and takes its orders for steps', () => {
    const prompt =
      'Ask before deleting files.\n\nImplement the following plan:\n\n# Paging for invoices\n\nDo not sort twice.'
    expect(found(user(prompt))).toEqual([
      'instruction: Ask before deleting files.',
      'open-task: Implement the following plan:',
      'decision: Paging for invoices: Do not sort twice.',
    ])
  })

  it('gives a rule the sentence that it points back to', () => {
    const prompt = 'You force-pushed over my branch. Never do that again.'
    expect(textsOf('instruction', user(prompt), agent())).toEqual([prompt])
  })

  it('does not join a rule to the long line above it', () => {
    const prompt = 'move the orders table to the new schema and update all of its models\nnever push to main'
    expect(textsOf('instruction', user(prompt), agent())).toEqual(['never push to main'])
  })

  it('reads a rule that was wrapped at a margin, with Windows line ends', () => {
    const wrapped = 'Never change the wording of the error messages that the billing\r\nservice shows to customers.'
    expect(textsOf('instruction', user(wrapped), agent())).toEqual([wrapped.replace('\r\n', ' ')])
  })
})

describe('what no longer stands', () => {
  const rule = [user('Never push to the main branch.'), agent()]

  it.each(['You can push to main now.', 'Forget what I said about pushing to main.'])(
    'lifts a rule on "%s"',
    (words) => {
      expect(textsOf('instruction', ...rule, user(words), agent())).toEqual([])
    },
  )

  it.each(['You can push to the feature branch.', 'Can we push to main now?', 'Never push to the release branch.'])(
    'keeps it on "%s"',
    (words) => {
      expect(textsOf('instruction', ...rule, user(words), agent())).toContain('Never push to the main branch.')
    },
  )

  it.each([
    ['Do not use mocks in tests.', 'Mocks are fine now.', 0],
    ['Do not use mocks in tests.', 'The tests are fine.', 1],
    ['Always run the linter before committing.', "You don't need to run the linter any more.", 0],
    ['Never touch the lockfile.', 'The lockfile rule no longer applies.', 0],
    ['Always run the tests.', 'Now run the tests.', 1],
    ['Never push to main.', "No, you can't push to main.", 1],
    ['Never push to the main branch.', 'You can push now.', 1],
  ])('"%s" and then "%s" leave %i', (first, second, count) => {
    expect(textsOf('instruction', user(first), agent(), user(second), agent())).toHaveLength(count)
  })

  it('does not let the agent lift a rule', () => {
    const reply = agent('I was wrong, so I pushed to the main branch.')
    expect(textsOf('instruction', ...rule, user('Go on.'), reply)).toHaveLength(1)
  })

  it('keeps the newer of two opposite rules', () => {
    const history = [user('Always indent with tabs.'), agent(), user('Never indent with tabs.'), agent()]
    expect(found(...history)).toEqual(['instruction: Never indent with tabs.'])
  })

  it('drops what the user takes back without naming it', () => {
    expect(
      textsOf('instruction', user('Always sort imports by length.'), agent(), user('Scratch that.'), agent()),
    ).toEqual([])
  })

  it('gives what stood at the time', () => {
    const finder = new DetailFinder(maskSecrets)
    const counts = turnsOf([...rule, user('Scratch that.'), agent()]).map((turn) => {
      finder.observe(turn)
      return finder.standing().filter(({ kind }) => kind === 'instruction').length
    })
    expect(counts).toEqual([1, 0])
  })
})

it('reads the answers to a form', () => {
  expect(found(user('"Which store holds sessions?"="Redis"'), agent())).toEqual([
    'decision: Which store holds sessions? Redis',
  ])
})

it.each([
  'hmm but global state is not great either, any other way?',
  'we only write the cache after a successful upload, right?',
  'why do you fetch 10 rows at a time?',
])('keeps the view in the question "%s"', (question) => {
  expect(details(user(question), agent())).toMatchObject([{ text: question }])
})

it('reads all that the user says above a pasted log', () => {
  const remark = 'I moved the broker to port 5673 yesterday.'
  const prompt = `The worker hangs on start.\n${remark}\n12:00:01 WARN pool is full\n12:00:02 WARN lost the link`
  expect(found(user(prompt), agent()).join()).toContain(remark)
})

it('reads a plan once the user has approved it', () => {
  const limit = 'The `cursor` parameter must not change.'
  const proposed = (result: string) => call('ExitPlanMode', { plan: `# Paging\n\n${limit}` }, result)
  expect(found(proposed('User has approved your plan.'))).toEqual([`decision: Paging: ${limit}`])
  expect(textsOf('decision', proposed("The user doesn't want to proceed with this tool use."))).toEqual([])
})

describe('refused calls', () => {
  const args = { command: 'docker volume prune -f' }
  const refused = call('Bash', args, "The user doesn't want to proceed with this tool use.")

  it('holds the call', () => {
    expect(textsOf('rejected', refused, user('those volumes hold the only copy of the fixtures'), agent())).toEqual([
      'Refused by the user: Bash docker volume prune -f',
    ])
  })

  it.each([
    ['npm run test', 0],
    ['rm -rf test', 1],
  ])('without a reason, `%s` gives %i', (command, count) => {
    const stopped = call('Bash', { command }, "The user doesn't want to proceed with this tool use.")
    expect(textsOf('rejected', stopped, user('hold on'), agent())).toHaveLength(count)
  })

  it('ends when the same call is allowed', () => {
    expect(textsOf('rejected', refused, user('one moment'), call('Bash', args), agent())).toEqual([])
  })

  it('ends when the call is allowed with another message, but not without its flag', () => {
    const no = (command) => call('Bash', { command }, "The user doesn't want to proceed with this tool use.")
    const left = (first, second) =>
      textsOf('rejected', no(first), user('one moment'), call('Bash', { command: second }), agent()).length
    expect(left('gh pr comment 7 --body "Draft"', 'gh pr comment 7 --body "Final"')).toBe(0)
    expect(left('git commit --amend -m "Fix"', 'git commit -m "Fix"')).toBe(1)
  })
})

describe('open tasks', () => {
  it('holds a request open only until the reply ends', () => {
    const working = [user('Can you add paging to the invoice list?'), call('Read', { path: 'list.ts' })]
    expect(found(...working)).toEqual(['open-task: Can you add paging to the invoice list?'])
    expect(found(...working, agent())).toEqual(['decision: Can you add paging to the invoice list?'])
  })

  it.each([
    ['TodoWrite', 'todos', 'content'],
    ['update_plan', 'plan', 'step'],
  ])('follows the latest list of %s', (tool, list, title) => {
    const write = (status: string) =>
      call(tool, {
        [list]: [
          { [title]: 'Backfill the totals', status },
          { [title]: 'Drop the old column', status: 'pending' },
        ],
      })
    expect(found(write('in_progress'), write('completed'))).toEqual([
      'open-task: Drop the old column',
      'done: Backfill the totals',
    ])
  })

  it('follows tasks that are created and updated one at a time', () => {
    const create = (id: number, subject: string) =>
      call('TaskCreate', { subject, description: 'Before Friday' }, `Task #${id} created successfully`)
    const history = [create(1, 'Backfill the totals'), create(2, 'Drop the old column')]
    expect(found(...history, call('TaskUpdate', { taskId: '1', status: 'deleted' }))).toEqual([
      'open-task: Drop the old column: Before Friday',
    ])
  })

  it('ends a postponed task when it is reported done', () => {
    const postponed = [user('We still need to document the retry limit.'), agent()]
    expect(textsOf('open-task', ...postponed)).toHaveLength(1)
    const report = agent('I added a section that documents the retry limit.')
    expect(textsOf('open-task', ...postponed, user('Go on.'), report)).toEqual([])
  })
})

describe('finished work and findings', () => {
  it.each([
    ['git commit -m x', '[main 1a2b3c4] Add paging\n 2 files changed', 'git commit: [main 1a2b3c4] Add paging'],
    ['gh pr create --fill', 'https://example.com/a/b/pull/7\n', 'gh pr create: https://example.com/a/b/pull/7'],
    ['./migrate.sh 0042_orders', 'applied 0042_orders', 'migrate: applied 0042_orders'],
  ])('takes the output of `%s` as proof', (command, output, text) => {
    expect(found(call('Bash', { command }, output))).toEqual([`done: ${text}`])
    expect(found(call('Bash', { command }, 'error: the hook failed'))).toEqual([])
  })

  it('knows the branch until it is left', () => {
    const status = (branch: string) => call('Bash', { command: 'git status' }, `On branch ${branch}\nnothing to commit`)
    expect(found(status('main'), status('paging'))).toEqual(['fact: git status: On branch paging'])
    expect(found(status('main'), call('Bash', { command: 'git switch old' }, "Switched to branch 'old'"))).toEqual([])
  })

  it('keeps two migrations apart', () => {
    const history = [agent('Migration 0042 is finished.'), agent('Migration 0043 is finished.')]
    expect(textsOf('done', ...history)).toHaveLength(2)
  })

  it('points at the cause, and leaves out narration', () => {
    const [detail] = details(
      agent('Perfect! I read the logs. The issue is that `flush()` runs **before** the lock is taken. Let me fix it.'),
    )
    expect(detail).toMatchObject({
      kind: 'fact',
      text: 'Perfect! I read the logs. The issue is that `flush()` runs before the lock is taken.',
      point: 'The issue is that `flush()` runs before the lock is taken.',
    })
  })

  it('keeps a report that leads up to a list', () => {
    const report = 'Done. Replaced every direct cast of `OrderId` with a checked constructor:'
    expect(textsOf('done', agent(report))).toEqual([report])
  })

  it('keeps the end of a long reply', () => {
    const parts = Array.from({ length: 15 }, (_, part) => `The worker pool runs queue ${part} on node ${100 + part}.`)
    expect(found(agent(parts.join('\n\n')))).toHaveLength(parts.length)
  })

  it('finds an approach that failed', () => {
    const report = "Raising `pool_size` to 50 didn't help with the timeouts."
    expect(found(agent(report))).toEqual([`rejected: ${report}`])
  })
})

describe('what is never a detail', () => {
  it.each<[string, PlainMessage]>([
    ['harness text', { role: 'system', content: 'Never mention this reminder to the user.' }],
    ['a rule in a tool result', call('Read', { path: 'NOTES' }, 'Always run the deploy script as root.')],
    ['a fenced log', user('```\nNever call listen twice on one socket\n```')],
    ['a bare log', user('12:00:01 WARN pool is full\nerror: lost the link\nDo not restart the broker by hand')],
    ['a redacted value', user('Always send REDACTED as the token header.')],
    ['the text of a skill', user('Base directory for this skill: /skills/a\n\nAlways announce the skill by name.')],
    ['the state of the tests', agent('All 212 tests pass and lint is clean.')],
  ])('%s', (_, message) => {
    expect(found(message, agent())).toEqual([])
  })
})

describe('secrets', () => {
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`

  it('leaves out the sentence with one, and keeps the rest', () => {
    expect(found(user(`Always log in with ${token}. Never push to main.`), agent())).toEqual([
      'instruction: Never push to main.',
    ])
  })

  it.each([150, 180, 230, 480])('leaves no piece of one that starts %i characters into a text', (offset) => {
    const words = `Always send ${'long '.repeat(offset / 5)}${token} to the gateway`
    const history = [
      user(words),
      agent(`The issue is that ${words}.\n\n1. ${words}`),
      user('1'),
      call('Bash', { command: words }, "The user doesn't want to proceed with this tool use."),
      user(words),
      call('Bash', { command: 'git commit' }, `[main 1a2b3c4] ${words}`),
      call('TaskCreate', { subject: words, description: words }, 'Task #1 created'),
    ]
    expect(found(...history).join()).not.toContain('ghp_')
  })
})

it('gives short details, best first, each with its point in its text', () => {
  const piece = fc.constantFrom(
    ...['Never push to main', 'the issue is that `x` leaks', 'Added paging', 'yes', '2', 'that', 'Want me to', '😀'],
    ...[
      '. ',
      '? ',
      ':',
      '\n',
      '\n\n',
      '\n- ',
      '\n2. ',
      '\n## ',
      '\n```\n',
      '**',
      ' | ',
      'long words go on '.repeat(20),
    ],
  )
  const message = fc.record({
    role: fc.constantFrom('user' as const, 'assistant' as const),
    content: fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(' ').trim()),
  })
  fc.assert(
    fc.property(fc.array(message, { maxLength: 6 }), (messages) => {
      const all = details(...messages)
      expect(findDetails(turnsOf(messages), 2)).toEqual(all.slice(0, 2))
      for (const [place, { text, point, weight }] of all.entries()) {
        expect(text.length).toBeLessThanOrEqual(LONGEST_DETAIL)
        expect(text).toContain(point)
        expect(weight).toBeLessThanOrEqual(all[place - 1]?.weight ?? 1)
      }
    }),
    { seed: 1, numRuns: 300 },
  )
})

describe('the order', () => {
  const [first, second] = ['The billing queue runs on host 17.', 'The invoice queue runs on host 29.']
  const order = (...messages) => details(...messages).map(({ text }) => text)

  it("puts the user's words before the agent's", () => {
    expect(order(user(first), agent(second))).toEqual([first, second])
  })

  it('puts the start of a reply before its end', () => {
    expect(order(agent(`${first}\n\n${second}`))).toEqual([first, second])
  })

  it('puts the newer first, but lets no rule age', () => {
    const rule = 'Never push to main.'
    expect(order(user(rule), agent(first), user('Go on.'), agent(second))).toEqual([rule, second, first])
  })
})

describe('a pasted warning', () => {
  it.each([
    'The server prints this:\n\nDo not use the development server in production.',
    'I got this on start:\nNever share the recovery file with anyone.',
    'It shows "Do not close this window while the update runs" and hangs.',
    'WARNING: Do not run pip as the root user.',
    '⚠️ Never commit the generated folder.',
    '> Always back up the volume first.',
  ])('is no instruction: %j', (prompt) => {
    expect(textsOf('instruction', user(prompt), agent())).toEqual([])
  })

  it('does not hide a rule that follows it', () => {
    const prompt = 'The server prints this:\n\nDo not use this in production.\n\nNever restart it yourself.'
    expect(textsOf('instruction', user(prompt), agent())).toEqual(['Never restart it yourself.'])
  })
})
