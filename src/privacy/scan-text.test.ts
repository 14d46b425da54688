import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { filler, github, pem } from '../../test/made-up-secrets.js'
import { holdsSecret, MASK, maskSecrets } from './scan-text.js'

const jwt = `${'ey'}J${filler(30)}.${'ey'}J${filler(50)}.${filler(43)}`
const TOKENS = [
  github,
  jwt,
  `${'gh'}s_1234567_${jwt}`,
  `${'AQ'}.${filler(50)}`,
  `${'ya'}29.${filler(90)}`,
  `${'ya'}29.c.${filler(90)}`,
  `${'py'}pi-AgEIcHlwaS5vcmc${filler(70)}`,
  `${'AB'}SK${filler(110)}==`,
  `${'AK'}IA${filler(16, 'Q7XT2VB')}`,
  `${'sk'}-ant-api03-${filler(93)}AA`,
  `${'sk'}-ant-oat01-${filler(95)}`,
  `${'xox'}b-1234567890-${filler(24)}`,
  `${'np'}m_${filler(36)}`,
  `${'AI'}za${filler(35)}`,
]
const AROUND = [
  ['use ', ' today'],
  ['"line\\n', '\\nnext"'],
  ['"a\\\\t', '\\\\r"'],
  ['\u001b[32m', '\u001b[0m'],
  ['key\u001b[01;31m\u001b[K', '\u001b[m\u001b[K and'],
  ['\\u001b[1m', '\\u001b[0m'],
  ['\\033[1m', '\\033[0m'],
  ['x%3D', '%26y'],
  ['密钥', '。'],
]

describe('a token', () => {
  it.each(TOKENS.map((token) => [token.slice(0, 7), token]))(
    '%s… is masked whole, whatever is around it',
    (_, token) => {
      for (const [before, after] of AROUND) expect(maskSecrets(before + token + after)).toBe(before + MASK + after)
    },
  )

  it('is masked where grep has coloured a part of it', () => {
    expect(maskSecrets(`a \u001b[31m${github.slice(0, 4)}\u001b[0m${github.slice(4)} b`)).toBe(`a \u001b[31m${MASK} b`)
  })

  it('is masked in any text', () => {
    fc.assert(
      fc.property(fc.string(), fc.constantFrom(...TOKENS), fc.string(), (before, token, after) => {
        expect(maskSecrets(`${before} ${token} ${after}`)).not.toContain(token.slice(-16))
      }),
      { seed: 1 },
    )
  })
})

describe('a private key', () => {
  const body = [`MII${filler(61)}`, filler(64, 'Hw3+nZ8cY/5dJ'), filler(64, 'aF6gU1sE0'), 'Vb4Xq9==']
  const pgp = pem(['Version: 2', '', ...body.slice(1), '=Tk4w'], `PGP ${'PRIVATE'} KEY BLOCK`)
  it.each([
    ['with no END line', pem(body).slice(0, -1).join('\n')],
    ['with no BEGIN line', pem(body).slice(1).join('\n')],
    [
      'after grep -rn',
      pem(body)
        .map((line, at) => `./deploy/id.pem:${at + 1}:${line}`)
        .join('\n'),
    ],
    [
      'after grep -A, cut off',
      pem(body)
        .slice(0, -1)
        .map((line, at) => `a.pem-${at}-${line}`)
        .join('\n'),
    ],
    [
      'in a diff',
      pem(body)
        .map((line) => `-${line}`)
        .join('\r\n'),
    ],
    ['in JSON, cut off', JSON.stringify(pem(body).slice(0, -1).join('\n'))],
    ['on one line', pem(body).join(' ')],
    ['of PGP', pgp.join('\n')],
  ])('is masked %s', (_, text) => {
    const masked = maskSecrets(`Here:\n${text}\nThat is all.`)
    for (const line of body) expect(masked).not.toContain(line.slice(0, 6))
    expect(masked).toMatch(/^Here:\n.*\[REDACTED].*\nThat is all\.$/s)
  })
})

describe('a credential that is known by its place', () => {
  it.each([
    'redis://:#@cache:6379/0',
    'rediss://default:#@cache.internal',
    'amqps://app:#@mq.internal/v',
    'postgresql+psycopg2://app:#@db/shop',
    'Server=db;Password=#;Database=shop',
    'DB_PASSWORD=#',
    'export PGPASSWORD="#"',
    'MYSQL_PWD=# mysql',
    '  db_password: #',
    '{\\"clientSecret\\": \\"#\\"}',
    '- name: DB_PASSWORD\n  value: #',
    '<password>#</password>',
    'Authorization: Bearer #',
    '"authorization": "Basic #"',
    'x-api-key: #',
    'curl -u app:# https://a.io',
    'mysql -u root -p# shop',
    'The password for staging is #.',
  ])('is masked in %s', (pattern) => {
    const value = filler(18)
    expect(maskSecrets(pattern.replace('#', value))).not.toContain(value.slice(-6))
  })

  it.each(['hunter2', 'swordfish', 'Summer.Time', 'p@ss(w0rd)x', 'a$b&c!9', 'Pässwört9'])('may be %s', (value) => {
    expect(maskSecrets(`DB_${'PASSWORD'}=${value}\nPORT=80`)).toBe(`DB_${'PASSWORD'}=${MASK}\nPORT=80`)
  })
})

it.each([
  'password = getPassword()',
  'const apiKey = await getApiKey(model)',
  'password = values["password"]',
  'def login(user, password=None):',
  "def login(user='', passwd='', acct=''):",
  'function hash(password: Uint8Array, salt: string)',
  'constructor({password:e,rawPassword:t})',
  'DB_PASSWORD=$DB_PASSWORD',
  'DB_PASSWORD=process.env.DB_PASSWORD',
  'DB_PASSWORD=<your password>',
  'DB_PASSWORD=\nPORT=5432',
  'API_KEY=your-api-key-here',
  'GITHUB_TOKEN: ***',
  'Authorization: Bearer $TOKEN',
  'redis://user:password@localhost:6379',
  'https://ci.internal:8443/jobs/a@b',
  'git@github.com:org/repo.git',
  'PWD=/home/dev/shop',
  'max_tokens: 4096, token_count=123456',
  'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
  'id: 550e8400-e29b-41d4-a716-446655440000',
  'uses: pypa/gh-action-pypi-publish-with-a-long-name-of-its-own',
  `if (text.startsWith('-----BEGIN ${'PRIVATE'} KEY-----')) return`,
  pem([filler(64), filler(64)], 'PUBLIC KEY').join('\n'),
])('takes %j for no secret', (text) => {
  expect(holdsSecret(text)).toBe(false)
})

describe('a secret in prose', () => {
  const [password, key] = ['Tr0ub4dor-x91', filler(20)]
  it.each([
    ['Log in as admin with password #.', password],
    ['log in as admin with the password "#" please', password],
    ['I changed the password to #, sorry.', password],
    ['The root password has been reset to `#`.', password],
    ['Our password for the staging database is #', 'p@ssWord!x'],
    ["The wifi password is '#'.", 'swordfish'],
    ['the password is #.', '48291736'],
    ['(pw #)', 'hunter22'],
    ['Use # as the admin password.', password],
    ['# is my API key.', key],
    ['Das Passwort ist #.', password],
    ['密码是#。', password],
    ['Use the credentials deploy / # for the registry.', password],
    ['creds are deploy:#', password],
    ['You can log in with ann@shop.io / #.', password],
    ['Use the API key # for the weather service.', 'a81f4c09be7d42e6953c1d70f8ab26e4'],
    ['Remember that my access token is # for the tracker.', key],
    ["Here's the token for the bot: #", key],
    ['The client secret is **#**.', key],
    ['The password has not changed, it is still #.', 'Sunflower42'],
    ['It wants a password, so try # first', 'Sunflower42'],
    ['log in as bob with #', 'Sunflower42'],
    ['The password is "#".', 'correct horse battery staple'],
    ['here is my key for the weather: #', key],
    ['Use this API key:\n#', key],
  ])('is masked in %j', (sentence, value) => {
    expect(maskSecrets(sentence.replace('#', value))).toBe(sentence.replace('#', MASK))
  })

  it.each([
    'The password is wrong, and the password reset page is down.',
    'Hash the password with argon2id, and keep the password SHA-256 encoded.',
    'The password must be 12-character or longer.',
    'Check the password in src/auth/login2.ts:14, then the password validatePassword2(input).',
    'The password for ticket OPS-4471 was changed on 2026-03-14.',
    'The error for a bad password is "Invalid".',
    'Read the API key from OPENAI_API_KEY_2, and the token refreshToken2Handler.',
    'The token limit is 200000, and the token count was 1234567890123.',
    'The cache key 9fceb02d0ae598e95dc970b74767f19372d61af8 is stale.',
    'The login page/v2beta is slow, and credentials and tokens2 are cached.',
    'A token can leak\\u003c!-- BUG_ID: 8d825c24-fa9d-463b-8e44-53df3a2f18d2',
    'The code of locker 7 is KX7001.',
  ])('is not found in %j', (text) => {
    expect(holdsSecret(text)).toBe(false)
  })
})
