import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { bench } from '../src/api/bench.js'
import { compare } from '../src/api/gate.js'
import { comparisonHtml } from '../src/reports/html/comparison-html.js'
import { parseSession } from '../src/sessions/parse-session.js'
import { executablePath, HOSTILE, useChromium } from './chromium.js'
import { readCsv, runCli, scratch } from './run-cli.js'
import { serve } from './serve.js'

/** The vault's code is said first and the door's last, with more between them than a window of 1,024 holds. */
function session(id) {
  const chatter = Array.from({ length: 24 }, (_, turn) => [
    { role: 'user', content: `Report ${turn}. ${'The weather stays mild and the road is clear. '.repeat(12)}` },
    { role: 'assistant', content: 'Noted.' },
  ])
  return {
    id,
    messages: [
      { id: 'early', role: 'user', content: `The vault code is QX4417. ${HOSTILE}` },
      { role: 'assistant', content: 'Noted.' },
      ...chatter.flat(),
      { id: 'late', role: 'user', content: 'The door code is LM9920.' },
      { role: 'assistant', content: 'Noted.' },
    ],
    probes: [
      { id: 'vault', kind: HOSTILE, question: `Vault code? ${HOSTILE}`, answers: ['QX4417'], evidence: ['early'] },
      { id: 'door', kind: 'fact', question: 'Door code?', answers: ['LM9920'], evidence: ['late'] },
    ],
  }
}

function benchOf(sessions, options) {
  const out = join(scratch(), 'run')
  return bench({ sessions: sessions.map((one) => parseSession(one)), cacheDir: false, out, ...options })
}

describe.skipIf(!executablePath)('report.html in Chromium', () => {
  const open = useChromium()

  it('filters, pages and opens the probes of a hostile transcript, by keyboard', async () => {
    const sessions = [HOSTILE, ...Array.from({ length: 11 }, (_, index) => `s${index}`)].map(session)
    const cwd = scratch({ 'sessions.json': sessions })
    const flags = ['--strategies', 'tail,full', '--window', '1024,16384', '--out', 'run']
    expect((await runCli(['bench', 'sessions.json', ...flags], { cwd })).code).toBe(0)
    const page = await open(join(cwd, 'run'))
    const shown = () => page.getByRole('status').textContent()

    expect(await page.getByRole('heading', { level: 1 }).textContent()).toContain(
      '1,024, the literal retention of tail is 0.50',
    )
    expect(await shown()).toBe('1–20 of 24')
    await page.getByRole('button', { name: 'Next' }).press('Enter')
    expect(await shown()).toBe('21–24 of 24')
    await page.getByLabel('Only where strategies disagree').press('Space')
    expect(await shown()).toBe('1–12 of 12')
    await page.getByLabel('Search').fill('lm9920')
    expect(await shown()).toBe('No probe matches.')
    await page.getByLabel('Search').fill('')
    await page.getByLabel('Kind', { exact: true }).selectOption({ value: HOSTILE })
    await page.getByLabel('Outcome').selectOption('shed')
    expect(await shown()).toBe('1–12 of 12')

    await page.locator('#rows button').first().press('Enter')
    const detail = await page.getByRole('dialog').textContent()
    expect(detail).toContain(`The vault code is QX4417. ${HOSTILE}`)
    expect(detail).toMatch(/tail: ✗ shed.*full: ✓ kept/s)
    expect(detail).toContain(`bothways explain --context run '${HOSTILE.slice(0, -1)}'\\''' vault`)
    expect(await page.locator('mark').allTextContents()).toEqual(['QX4417'])
    await page.keyboard.press('Escape')
    expect(await page.locator('#rows button:focus').count()).toBe(1)

    await page.getByLabel('1,024', { exact: true }).press('ArrowRight')
    expect(await page.getByRole('heading', { level: 1 }).textContent()).toContain(
      '16,384, the literal retention of tail is 1.00',
    )
    expect(await shown()).toBe('No probe matches.')
    await page.getByLabel('Session').selectOption({ index: 3 })
    expect(await page.locator('[data-session]:visible').getAttribute('data-session')).toBe('3')
  })

  it.each([1200, 375])(
    'shows the figures of summary.csv, and fits them and their labels in %i pixels',
    async (width) => {
      const { dir } = await benchOf(['a', 'b'].map(session), { windows: [2048] })
      const page = await open(dir, width)
      const rows = await page.locator('section:has(> h2:text-is("Results")) tbody tr').allTextContents()
      const figures = readCsv(dir, 'summary.csv').map(
        ({ strategy, fidelity }) => strategy + Number(fidelity).toFixed(2),
      )
      expect(rows.map((row) => row.split(' ')[0])).toEqual(figures)
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(width)

      const boxes = await page
        .locator('.label:visible')
        .evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().toJSON()))
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom
      expect(boxes.length).toBeGreaterThanOrEqual(3 * figures.length)
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([])
    },
  )

  it('says so when a run has one session, is incomplete or has nothing to score', async () => {
    const broken = {
      name: 'broken',
      start: () => ({ observe() {}, assemble: () => Promise.reject(new Error(HOSTILE)) }),
    }
    const runs = [
      [await benchOf([session('a')], {}), 'One session is too few'],
      [await benchOf([session('a')], { strategies: [broken, 'tail'] }), HOSTILE],
      [await benchOf([session('a')], { signal: AbortSignal.abort() }), 'The run is incomplete'],
      [await benchOf([{ messages: [{ role: 'user', content: 'Hello.' }] }], {}), 'No question could be scored'],
    ]
    for (const [{ dir }, words] of runs) {
      const page = await open(dir)
      expect(await page.locator('header').textContent()).toContain(words)
      expect(await page.locator('main').innerHTML()).not.toMatch(/NaN|Infinity|undefined/)
    }
  })

  it('puts the summaries and replies of a comparison side by side, and does without them for a baseline', async () => {
    await serve({
      reply: ({ model, system, text }) =>
        model === 'reader'
          ? (text.match(text.includes('Vault code?') ? /QX4417/ : /LM9920/)?.[0] ?? `No idea. ${HOSTILE}`)
          : system.includes('Keep codes')
            ? 'The vault code is QX4417.'
            : `They spoke of the weather. ${HOSTILE}`,
    })
    const models = { summarizer: 'openai:summarizer', reader: 'openai:reader', strategies: ['compact'] }
    const before = await benchOf(['a', 'b', 'c'].map(session), { ...models, prompt: 'Keep codes.' })
    const after = await benchOf(['a', 'b', 'c'].map(session), { ...models, prompt: `Be brief. ${HOSTILE}` })
    const dir = scratch()
    const comparison = await compare(before.dir, after.dir, { out: join(dir, 'comparison') })

    writeFileSync(join(dir, 'report.html'), await comparisonHtml(comparison, before, after))
    const page = await open(dir)
    expect(await page.locator('h1').textContent()).toContain('Regression')
    expect(await page.getByRole('status').textContent()).toBe('1–3 of 3')
    await page.locator('#rows button').first().click()
    const [was, is] = await page.locator('.result').all()
    expect(await was.textContent()).toMatch(/Before: ✓.*ReplyQX4417.*The vault code is QX4417/s)
    expect(await is.textContent()).toMatch(/After: ✗ dropped-by-summarizer.*No idea.*They spoke of the weather/s)
    expect((await was.boundingBox()).y).toBe((await is.boundingBox()).y)

    writeFileSync(join(dir, 'report.html'), await comparisonHtml(comparison, undefined, after))
    await page.reload()
    expect(await page.locator('#rows tr:first-child td').allTextContents()).toEqual([
      '✓\u00a0passed',
      '✗\u00a0dropped-by-summarizer',
    ])
  })
})
