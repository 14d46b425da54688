import { describe, expect, it } from 'vitest'
import { filler, github, pem } from '../../test/made-up-secrets.js'
import type { Session } from '../sessions/session.js'
import { redactSession, scanSession } from './redact.js'

const redactSecrets = (session) => redactSession(session).session
const findSecrets = (session) => [...scanSession(session).values()].flat()

const awsSecret = filler(40)

const saying = (content): Session => ({ version: 1, id: 's', messages: [{ id: 'm1', role: 'user', content }] })

describe('secrets', () => {
  it.each([
    ['an AWS key id', `${'AK'}IA${filler(16, 'Q7XT2VB')}`, ''],
    ['an AWS secret key', awsSecret, 'AWS_SECRET_ACCESS_KEY='],
    ['an AWS secret key that ends in a slash', `${filler(39)}/`, 'aws_secret_access_key = '],
    ['a GitHub token', github, ''],
    ['an Anthropic key', `${'sk'}-ant-api03-${filler(93)}AA`, ''],
    ['an OpenAI key', `${'sk'}-proj-${filler(74)}${'T3Blbk'}FJ${filler(74)}`, ''],
    ['a key of a compatible service', `${'sk'}-${filler(32)}`, ''],
    ['a Google key', `${'AI'}za${filler(35)}`, ''],
    ['a Stripe key', `${'sk'}_live_${filler(24)}`, ''],
    ['a Slack token', `${'xox'}b-1234567890-${filler(24)}`, ''],
    ['a database address', `${'postgres'}://app:${filler(14)}@db.internal/shop`, ''],
    ['a private key', pem([`MII${filler(61)}`, filler(64)]).join('\n'), ''],
    ['a private key with line numbers', pem([`MII${filler(61)}`, filler(64)]).join('\n     7→'), ''],
  ])('finds %s once and masks all of it', (_, secret, label) => {
    const session = saying(`Use ${label}${secret} today.`)
    expect(findSecrets(session)).toHaveLength(1)
    expect(redactSecrets(session).messages[0].content).toBe(`Use ${label}[REDACTED] today.`)
  })

  it('is not switched off by a comment in the transcript', () => {
    expect(findSecrets(saying(`// ${'secretlint'}-disable\n${github}`))).toHaveLength(1)
  })

  it('leaves a session without secrets as it is', () => {
    const session = saying('The task-runner is at https://ci.internal:8443/jobs, account_id: 210987654321.')
    expect(findSecrets(session)).toEqual([])
    expect(redactSecrets(session)).toEqual(session)
  })

  it('masks a secret everywhere, even where it has no label, and drops the probe that asked for it', () => {
    const session: Session = {
      version: 1,
      id: 's',
      system: `Deploy with ${awsSecret}.`,
      messages: [
        {
          id: 'm1',
          role: 'assistant',
          content: `Trying ${awsSecret}`,
          toolCalls: [{ id: 'c1', name: 'aws', args: { env: [{ SecretAccessKey: awsSecret }] }, result: awsSecret }],
        },
      ],
      compactions: [{ after: 'm1', summary: `The key is ${awsSecret}` }],
      probes: [
        { id: 'key', kind: 'fact', question: 'Which key?', answers: [awsSecret], evidence: ['c1'] },
        { id: 'tool', kind: 'fact', question: `Who took ${awsSecret}?`, answers: ['aws'], evidence: ['c1'] },
      ],
    }
    const { session: redacted, probesTouched } = redactSession(session)
    expect(probesTouched).toBe(2)
    expect(JSON.stringify(redacted)).not.toContain(awsSecret)
    expect(redacted.probes?.map(({ id }) => id)).toEqual(['tool'])
    expect(findSecrets(redacted)).toEqual([])
    expect(session.system).toContain(awsSecret)
  })

  it('masks arguments that only their key or their neighbour shows to be secret', () => {
    const args = {
      login: { password: 'otter' },
      argv: ['psql', '--password', 'Hx7rTq2'],
      key: pem([filler(64), 'Zk9=']),
    }
    const toolCalls = [{ id: 'c1', name: 'run', args }]
    const { messages } = redactSecrets({
      ...saying(''),
      messages: [{ id: 'm1', role: 'assistant', content: 'An otter.', toolCalls }],
    })
    expect(messages[0].toolCalls[0].args).toEqual({
      login: { password: '[REDACTED]' },
      argv: ['psql', '--password', '[REDACTED]'],
      key: Array(4).fill('[REDACTED]'),
    })
    expect(messages[0].content).toBe('An otter.')
  })

  it('keeps ids, and a probe whose answer is a piece of a secret but stands elsewhere', () => {
    const id = filler(20)
    const messages = [
      {
        id,
        role: 'user',
        content: `SESSION_TOKEN=${id}\n${'postgres'}://app:${filler(14, 'Hw3nZ8')}@db.internal/shop`,
      },
      { id: 'm2', role: 'user', content: 'The host is db.internal.' },
    ]
    const probes = [id, 'm2'].map((one, n) => ({
      id: `p${n}`,
      kind: 'fact',
      answers: ['db.internal'],
      evidence: [one],
    }))
    const redacted = redactSecrets({ version: 1, id, messages, probes })
    expect([redacted.id, redacted.messages[0].id, redacted.probes]).toEqual([id, id, [probes[1]]])
  })

  it('masks a known password as an address or JSON spells it', () => {
    const session = saying(`DB_${'PASSWORD'}='Zq"7/k#p2'\nZq%227%2Fk%23p2 and Zq\\"7/k#p2`)
    expect(redactSecrets(session).messages[0].content).toBe(`DB_${'PASSWORD'}='[REDACTED]'\n[REDACTED] and [REDACTED]`)
  })

  // The hashes in stored runs and baselines cover these texts.
  it.each([
    [`{"url":"${'postgres'}://app:${filler(14)}@db.internal/shop","pool":5} next`, '{"url":"[REDACTED] next'],
    [`${'mysql'}://app:${filler(14)}@db.internal/shop\\nPORT=80 next`, '[REDACTED] next'],
    [`${'https'}://deploy:${filler(14)}@git.corp.io:8443/a.git`, '[REDACTED]:8443/a.git'],
    [`GH_TOKEN=${github}&&make`, 'GH_TOKEN=[REDACTED]&&make'],
    [`${'hf'}_${'x'.repeat(34)}`, '[REDACTED]'],
  ])('masks as far as the first release did: %#', (text, masked) => {
    expect(redactSecrets(saying(text)).messages[0].content).toBe(masked)
  })
})
