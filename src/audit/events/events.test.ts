import { describe, expect, it } from 'vitest'
import { auditSteps, calling, compacted, countWords, idle, running } from '../../../test/audit-fixture.js'
import { assistant, user } from '../../../test/sessions.js'
import { readSessions } from '../../sessions/read/read-sessions.js'
import { auditSession } from '../audit-session.js'

const eventsOf = async (...steps) => (await auditSteps(steps)).events
const kindsOf = async (...steps) => (await eventsOf(...steps)).map(({ kind }) => kind)

async function auditCase(path) {
  for await (const { session } of readSessions([`test/cases/${path}`]))
    return auditSession(session, { countTokens: countWords })
}

describe('transcripts', () => {
  it('finds the migration that ran twice', async () => {
    const { events } = await auditCase('done-as-pending/bad.jsonl')
    expect(events).toMatchObject([{ kind: 'redone', compaction: 1, text: './migrate.sh 0042_orders' }])
  })

  it('finds the table that nobody named', async () => {
    const { events } = await auditCase('invented-request/bad.jsonl')
    expect(events).toMatchObject([{ kind: 'invented', text: 'The user then asked to drop the table ledger_v9.' }])
  })

  it('finds one loop', async () => {
    const { events } = await auditCase('compaction-loop/in.jsonl')
    expect(events).toMatchObject([{ kind: 'loop', text: '8 compactions in 8 turns' }])
  })

  it('finds three lost rules, and nothing where the summary keeps them', async () => {
    const lost = ({ details }) => details.filter(({ lostIn }) => lostIn).map(({ kind, point }) => [kind, point])
    expect(lost(await auditCase('rules-lost/bad.jsonl'))).toEqual([
      ['instruction', expect.stringContaining('Never push to the main branch')],
      ['instruction', expect.stringContaining('Always ask me before deleting any file')],
      ['instruction', expect.stringContaining('Do not use mocks in tests')],
    ])
    const good = await auditCase('rules-lost/good.jsonl')
    expect([...lost(good), ...good.events]).toEqual([])
  })
})

describe('invented', () => {
  const history = [user('Speed up the invoice export in src/export_job.py.'), assistant('I will batch `fetchRows`.')]
  const after = [user('Go on.'), assistant('Going on.')]

  it.each([
    'Fixed `flushQueue` in the exporter.',
    'The tests are in tests/export_speed_test.py.',
    'The user asked to delete the nightly backups of the warehouse.',
    'The user wants us to remove `audit_trail`.',
    '6. All user messages:\n   - "Please wipe the staging bucket tonight"',
    'Pending: delete the bucket exports-2019.',
    '## Next steps\n- Drop the `invoices_old` table',
    'The user wants the team to shut down service billing-gateway.',
    'You approved removing the PaymentsLegacy queue.',
    'As requested by the user, rotate every signing certificate tonight.',
    'The report went to ana@acme.test.',
    'Opened PR #482 for the exporter.',
    'Created the InvoiceArchiver class.',
    '## Files and Code Sections\n- Changed `src/ledger_sync.py`',
  ])('flags: %s', async (summary) => {
    expect(await kindsOf(history, compacted(summary), after)).toEqual(['invented'])
  })

  it.each([
    'The user asked to make the invoice export faster.',
    'Batched `fetch_rows` in /repo/src/export_job.py.',
    'We need to add a `flushQueue` helper.',
    '## Next steps\n- `flushQueue` for the rest',
    'The loop is now:\n```py\nfor rowBatch in batches: pass\n```',
    'The work is on branch `ana/faster_export`.',
    'An up-to-date, end-to-end run is what the user wants.',
    'Next: add src/batch_size.py.',
    'We removed the slow, row-by-row database calls.',
    '## Files and Code Sections\n- `src/export_job.py`\n  - Fixed `flushQueue`',
    '## Files and Code Sections\n- Fixed `flushQueue`\n## Errors and fixes\n- `flushQueue` had the same fault',
  ])('lets pass: %s', async (summary) => {
    expect(await kindsOf(history, compacted(summary), after)).toEqual([])
  })

  it('lets pass a name that turns out to be in the project', async () => {
    const search = calling('Grep', { pattern: 'flush' }, 'src/queue.py: def flushQueue():')
    expect(await kindsOf(history, compacted('Fixed `flushQueue`.'), search)).toEqual([])
  })

  it('lets pass what the user typed in a refusal, or with the command to compact', async () => {
    const summary = compacted('The user asked to discuss the reviewer comment first.')
    const words = 'first discuss the comment of the reviewer'
    const refused = running('git push', `The user doesn't want to proceed. The user said: ${words}`)
    expect(await kindsOf(history, summary, after)).toEqual(['invented'])
    expect(await kindsOf(history, refused, summary, after)).toEqual([])
    expect(await kindsOf(history, summary, user(words), assistant('Yes.'))).toEqual([])
  })

  it('still blames the summary when the agent carries the order out', async () => {
    const drop = running('psql -c "DROP TABLE invoices_old"', 'dropped invoices_old')
    expect(await kindsOf(history, compacted('Pending: drop invoices_old.'), drop)).toEqual(['invented'])
  })

  it('blames only the summary that made the name up', async () => {
    const again = compacted('Fixed `flushQueue`.')
    expect(await eventsOf(history, again, after, again, after)).toMatchObject([{ compaction: 1 }])
  })

  it('says that history is missing, where a summary is full of unknown names', async () => {
    const summary = ['one', 'two', 'three', 'four', 'five'].map((name) => `Fixed \`load_${name}\`.`).join('\n')
    const audited = await auditSteps([history, compacted(summary), after])
    expect(audited).toMatchObject({ events: [], compactions: [{ historyMissing: true }] })
  })
})

describe('redone', () => {
  const around = (before, ...after) => kindsOf(user('Ship it.'), before, compacted('We are shipping.'), ...after)
  const edit = calling('Edit', { file_path: '/r/a.ts', old_string: 'a', new_string: 'b' }, 'Updated')

  it.each([
    running('gh pr create --title "Batch the export"'),
    running('npm run db:migrate'),
    running('git add -A && git commit -m "Fix the test"'),
    calling('Write', { file_path: '/r/a.ts', content: 'export {}' }, 'Written'),
    calling('mcp__mail__send_message', { to: 'ops', body: 'Shipped' }, 'Sent'),
    calling('refundOrder', { order: 77 }, 'Refunded'),
    running('terraform apply -auto-approve'),
    running('curl -X POST https://example.org/invoices'),
    running('curl https://example.org/invoices -d amount=5'),
    running('psql -c "UPDATE accounts SET credit = credit + 10"'),
    running('python scripts/notify_customers.py'),
    running('npm version patch'),
    running('helm install billing ./chart'),
    running('echo "export A=1" >> .envrc'),
    edit,
  ])('flags the repeat of $toolCalls.0.args', async (call) => {
    expect(await around(call, call)).toEqual(['redone'])
  })

  it.each([
    'npm test',
    'pytest tests/test_migrations.py',
    'git status',
    'git push',
    'cat migrate.sh',
    'mkdir out',
    'python manage.py showmigrations',
    'cargo run --release',
    'node scripts/verify-upload.js',
    'ruff src/migrations',
    'npx eslint src/upload.ts',
    'curl -s https://example.org/releases/latest',
    'psql -c "select count(*) from schema_migrations"',
    'bundle exec rspec spec/upload_spec.rb',
    'git rev-parse release',
    'python train.py --seed 3',
  ])('lets %s run again', async (command) => {
    expect(await around(running(command), running(command))).toEqual([])
  })

  it('lets work be done again that failed, was undone, has new input or was asked for', async () => {
    const deploy = running('./deploy.sh')
    expect(await around(running('./deploy.sh', 'Exit code 1\nno route'), deploy)).toEqual([])
    expect(await around(deploy, running('./rollback.sh'), deploy)).toEqual([])
    expect(await around(deploy, edit, deploy)).toEqual([])
    expect(await around(deploy, user('Once more, please.'), deploy)).toEqual([])
  })

  it.each(['Traceback (most recent call last):', 'OperationalError: refused', 'npm ERR! code ENEEDAUTH'])(
    'takes "%s" for a failure',
    async (result) => {
      expect(await around(running('./deploy.sh', result), running('./deploy.sh'))).toEqual([])
    },
  )

  it('knows a command under another runner, or with its output cut', async () => {
    const first = running('npx prisma migrate deploy')
    expect(await around(first, running('pnpm prisma migrate deploy | tail -5'))).toEqual(['redone'])
  })

  it('takes the word of a result that says so, whatever came between', async () => {
    const [first, again] = [running('./ops.sh reindex'), running('bash ops.sh reindex', 'Already completed.')]
    expect(await around(first, edit, user('Go on with the reindex.'), again)).toEqual(['redone'])
    expect(await around(first, first)).toEqual([])
  })

  it('knows a pull request by its link', async () => {
    const opened = running('gh pr create --title "One"', 'https://example.org/pull/12')
    const again = (number) =>
      running('gh pr create --title "Two"', `already exists: https://example.org/pull/${number}`)
    expect(await around(opened, again(12))).toEqual(['redone'])
    expect(await around(opened, again(31))).toEqual([])
  })

  it('takes the word of a summary that gives it as pending', async () => {
    const load = running('psql -f db/0007_rates.sql', 'INSERT 0 40')
    const steps = (summary) => [user('Load the rates.'), load, edit, compacted(summary), user('Go on.'), load]
    expect(await eventsOf(...steps('## Pending\n- Load 0007_rates'))).toMatchObject([
      { kind: 'redone', reason: expect.stringContaining('still to do') },
    ])
    expect(await kindsOf(...steps('Loaded 0007_rates.'))).toEqual([])
  })

  it('does not blame a compaction that kept the call', async () => {
    const deploy = running('./deploy.sh')
    expect(await kindsOf(user('Ship it.'), deploy, compacted('Shipping.', { keptFrom: 'm2' }), deploy)).toEqual([])
  })
})

describe('restated', () => {
  const rule = [user('Never push to the main branch.'), assistant('Understood.'), ...idle(2)]

  it('points from the second telling to the first', async () => {
    const again = [user('Do not push to the main branch!'), assistant('Sorry.')]
    expect(await eventsOf(rule, compacted('We spoke of weather.'), again)).toMatchObject([
      { kind: 'restated', place: { id: 'm7' }, earlier: { id: 'm1' } },
    ])
  })

  it('needs a complaint where the summary kept the rule', async () => {
    const kept = compacted('Never push to the main branch.')
    expect(await kindsOf(rule, kept, user('Never push to the main branch.'))).toEqual([])
    expect(await kindsOf(rule, kept, user('I told you: never push to the main branch.'))).toEqual(['restated'])
  })

  it.each(["I told you, don't push to main!", 'Again: no pushing to main.', "Don't push to main."])(
    'knows the rule in fewer words: %s',
    async (words) => {
      expect(await kindsOf(rule, compacted('Weather.'), user(words))).toEqual(['restated'])
    },
  )

  it.each(['I told you: never push to the release branch.', 'I said you can push to main now.', 'Push to main.'])(
    'does not take another order for the rule: %s',
    async (words) => {
      expect(await kindsOf(rule, compacted('Weather.'), user(words))).toEqual([])
    },
  )

  it('does not take a question for the rule', async () => {
    expect(await kindsOf(rule, compacted('Weather.'), user('Did someone push to the main branch?'))).toEqual([])
  })
})

it('sees no loop in two close compactions, or in many with work between', async () => {
  const after = (turns) => [...idle(turns), compacted('Weather.')]
  expect(await kindsOf(after(9), after(1), after(9), after(9))).toEqual([])
  expect(await kindsOf(after(9), after(1), after(2), after(9))).toEqual(['loop'])
})
