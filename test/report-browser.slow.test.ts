import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect } from 'vitest'
import { compare } from '../src/api/gate.js'
import { comparisonHtml } from '../src/reports/comparison-page.js'
import { toHtml } from '../src/reports/render/html.js'
import { NAMED_STRATEGIES } from '../src/strategies/named-strategies.js'
import { memoize } from '../src/support/collections.js'
import { BROWSERS, HOSTILE, overhang, SUITE, useBrowser } from './browsers.js'
import {
  benchOf,
  bundled,
  FIRST_SUMMARY,
  folder,
  keeping,
  recorded,
  session,
  transcript,
  windowed,
} from './report-browser-runs.js'
import { readCsv } from './run-cli.js'
import { serve } from './serve.js'

const VIEW = '[data-choice=view] > [data-option]:not([hidden])'
const shown = (page) => page.getByRole('status').textContent()
const headline = (page) => page.locator('h1:visible').textContent()
const choose = (page, label, value) => page.getByLabel(label, { exact: true }).selectOption({ value })
const ids = async (page) => (await page.locator('#rows th small').allTextContents()).map((text) => text.split(' · ')[1])
const until = (read) => expect.poll(read, { timeout: 120_000 })

/** Whether nothing covers the element, and no part of it is off the screen or out of the box that scrolls it. */
const inSight = (locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect()
    const corners = [
      [left + 4, top + 4],
      [right - 4, bottom - 4],
    ]
    return corners.every(([x, y]) => element.contains(document.elementFromPoint(x, y)))
  })

/** A needed value is lost, another is gained, and the rest stay. */
const changed = memoize(async () => {
  const without = (word) =>
    benchOf(['a', 'b'].map(transcript), { strategies: [keeping((text) => !text.includes(word))] })
  const [before, after] = [await without('build-7731'), await without('ledger-4471')]
  return { after, comparison: await compare(before.dir, after.dir, { out: folder() }) }
})

describe.for(BROWSERS)('report.html in $name', SUITE, (browser) => {
  const { it, open } = useBrowser(browser)

  it.for([
    { name: 'the bundled dataset', made: bundled, first: 8192 },
    { name: 'a priced run', made: windowed, first: 1024 },
  ])(
    'has the finding, its limits and a line on each strategy on the first screen of $name',
    async ({ made, first }) => {
      const { dir } = await made()
      const page = await open(dir, 1280)
      expect(await inSight(page.locator('.notes:visible').first())).toBe(true)
      expect(await page.locator(VIEW).textContent()).toMatch(
        /^At window [\d,]+, .*Compact.*Thrift takes [\d.]+[kM] tokens.*Compact takes .* summarizations.*What to choose/,
      )
      const rows = await page.locator('.overview tbody tr:visible').all()
      const strategies = readCsv(dir, 'summary.csv').filter(({ window }) => window === String(first))
      expect(await page.locator('.overview thead:visible').textContent()).toMatch(
        /Literal retention.*Unprompted.*tokens/,
      )
      expect(rows).toHaveLength(strategies.length)
      for (const [index, row] of rows.entries()) {
        const { description } = NAMED_STRATEGIES.find(({ name }) => name === strategies[index].strategy)
        expect(await row.textContent()).toContain(description)
        expect(await inSight(row)).toBe(true)
      }
    },
  )

  it('opens at an anchor, also after a reload, with three quotations side by side', async () => {
    const beside = ['Said', 'Summary', 'Later'].map((title) => [{ title, quote: HOSTILE.repeat(3) }])
    const losses = Array.from({ length: 60 }, (_, n) => ({ lead: `${n}`, id: `loss-${n}`, indented: [{ beside }] }))
    const dir = folder()
    writeFileSync(join(dir, 'report.html'), await toHtml('Losses', [{ section: 'Losses', body: losses }]))
    const page = await open(dir, 1280, '#loss-40')
    await page.reload()
    const quotes = await page.locator('#loss-40 pre').all()
    for (const quote of quotes) await until(() => inSight(quote)).toBe(true)
    const tops = await Promise.all(quotes.map(async (quote) => (await quote.boundingBox()).y))
    expect(tops).toEqual([tops[0], tops[0], tops[0]])
  })

  it('has every cost in view, with no scrolling sideways', async () => {
    const page = await open((await windowed()).dir, 1920, '#section=cost')
    const dollars = await page.locator('section:has(> h2 a:text-is("Cost")) td:visible', { hasText: '$' }).all()
    expect(dollars.length).toBeGreaterThan(8)
    for (const cell of dollars) expect(await inSight(cell)).toBe(true)
    const overflow = (boxes) =>
      boxes.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.textContent.slice(0, 60))
    expect(await page.locator('.scroll:visible').evaluateAll(overflow)).toEqual([])
  })

  it('has the costs of a priced comparison in view', async () => {
    const { dir } = await windowed()
    const page = await open((await compare(dir, dir, { out: folder() })).dir, 1280)
    const tables = page.locator('#before-and-after .scroll')
    expect(await tables.locator('thead th').last().textContent()).toBe('dollars')
    expect(await tables.evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth))).toEqual([0, 0])
  })

  it('finds where two strategies differ, and the outcomes of one, as probes.csv has them', async () => {
    const { dir } = await windowed()
    const rows = readCsv(dir, 'probes.csv').filter(({ window }) => window === '1024')
    const of = (name) => rows.filter(({ strategy }) => strategy === name)
    const differing = (a, b) => of(a).filter(({ retained }, index) => retained !== of(b)[index].retained).length
    expect([differing('tail', 'ranked'), differing('tail', 'naive')]).toEqual([12, 0])

    const page = await open(dir)
    await choose(page, 'Strategy', 'tail')
    await choose(page, 'Differs from', 'ranked')
    expect(await shown(page)).toBe('1–12 of 12')
    expect(await page.locator('#grid thead th').allTextContents()).toEqual(['Probe', 'tail', 'ranked'])
    await choose(page, 'Differs from', 'naive')
    expect(await shown(page)).toBe('No probe matches.')
    await choose(page, 'Differs from', '')
    await choose(page, 'Outcome', 'lost')
    expect(await shown(page)).toBe('1–12 of 12')
    await choose(page, 'Strategy', 'full')
    expect(await shown(page)).toBe('No probe matches.')
  })

  it('keeps the window, the filters and the open probe in its address', async () => {
    const page = await open((await windowed()).dir)
    const state = async () => ({
      window: /window ([\d,]+\d)/.exec(await headline(page))[1],
      picked: await page.locator('[name=view]:checked').inputValue(),
      kind: await page.locator('#kind').inputValue(),
      search: await page.locator('#search').inputValue(),
      rows: await page.locator('#rows tr').count(),
      open: await page.locator('dialog[open] h2').allTextContents(),
    })
    const states = [await state()]
    const steps = [
      () => page.getByLabel('1,024', { exact: true }).press('ArrowRight'),
      () => choose(page, 'Kind', HOSTILE),
      () => page.getByLabel('Search').pressSequentially('s10'),
      () => page.locator('#rows button').press('Enter'),
    ]
    for (const step of steps) {
      await step()
      states.push(await state())
    }
    const last = {
      window: '16,384',
      picked: '16384',
      kind: HOSTILE,
      search: 's10',
      rows: 1,
      open: [`Vault code? ${HOSTILE}`],
    }
    expect(states.at(-1)).toEqual(last)

    await page.reload()
    expect(await state()).toEqual(last)
    for (const earlier of states.toReversed().slice(1)) {
      await page.evaluate('history.back()')
      await until(state).toEqual(earlier)
    }
    for (const later of states.slice(1)) {
      await page.evaluate('history.forward()')
      await until(state).toEqual(later)
    }
  })

  it.for(['results', 'probe-kinds', 'probes'])('holds %s in place when the window is switched', async (name) => {
    const page = await open((await windowed()).dir, 1280, `#section=${name}`)
    const top = async () => Math.round((await page.locator(`[data-section=${name}]:visible`).boundingBox()).y)
    const before = await top()
    const { x, y } = await page.getByLabel('16,384', { exact: true }).boundingBox()
    await page.mouse.click(x + 4, y + 4)
    expect(await headline(page)).toContain('16,384')
    expect(Math.abs((await top()) - before)).toBeLessThan(2)
  })

  it('links the count of lost details to them, and names the strategy and window of an open one', async () => {
    const page = await open((await recorded()).dir)
    await page.getByRole('link', { name: '4 lost details' }).click()
    expect(await ids(page)).toEqual(['branch', 'log', 'branch', 'log'])
    expect(await inSight(page.locator('#rows th').first())).toBe(true)
    await page.locator('#rows tr:first-child [data-column=thrift]').click()
    expect(await page.locator('dialog .head p').textContent()).toBe('thrift · As recorded')
  })

  it('links to every section, and to the sizes of a session', async () => {
    const { dir } = await windowed()
    const page = await open(dir, 1200, '#view=16384&sizes=s3')
    expect(await page.locator('[data-choice=sizes] > div:visible').getAttribute('data-option')).toBe('s3')
    const titles = await page.locator('section > h2:visible').allTextContents()
    expect(titles).toContain('Probe sources')
    expect(await page.locator('nav a:visible').allTextContents()).toEqual(titles)
    await page.locator('nav:visible').getByText('Probe sources').click()
    const linked = await open(dir, 1200, await page.evaluate('location.hash'))
    expect(await inSight(linked.locator('h2:visible', { hasText: 'Probe sources' }))).toBe(true)
    expect(await headline(linked)).toContain('16,384')

    const garbled = await open(dir, 1200, '#view=9&page=99&strategy=x&against=y&session=%&probe=z')
    expect(await shown(garbled)).toBe('21–24 of 24')
    expect(await garbled.getByRole('alert').textContent()).toContain('does not hold')
  })

  it('opens on the real compactions, and describes every sort of strategy', async () => {
    const page = await open((await recorded()).dir)
    expect(await headline(page)).toMatch(/^As recorded, .* lost 4 of 8 details.* kept 2, with 2 unclear/)
    const header = await page.locator(VIEW).innerText()
    expect(header).not.toContain('No model wrote')
    expect(header).toMatch(/Given as many tokens, .*(real compaction.*Thrift|Thrift.*real compaction)/)
    for (const words of ['restore hook', "pi's policy", `Keeps nothing. ${HOSTILE}`]) expect(header).toContain(words)
  })

  it('shows the later use of a needed value, and the whole summary that lost it', async () => {
    const page = await open((await recorded()).dir, 1200, '#strategy=recorded&outcome=lost&kind=needed')
    await page.locator('#rows button').first().click()
    expect(await inSight(page.locator('.outcomes li', { hasText: /^recorded lost/ }))).toBe(true)
    const quoted = (title) => page.locator('figure', { hasText: title }).first().locator('pre').textContent()
    expect(await quoted('Used later')).toContain('Pushing to fix/ledger-4471 now.')
    expect(await page.locator('.result').first().textContent()).toMatch(/^recorded: lost .*shown it for summary 1 /)
    expect(await quoted('Summary 1, which left it out')).toBe(FIRST_SUMMARY)
  })

  it('tells the fates apart without colour, and calls only one of them lost', async () => {
    const page = await open((await recorded()).dir, 1200, '#strategy=recorded&session=a&probe=port')
    const card = await page.locator('.result').first().textContent()
    expect(card).toMatch(/^recorded: unclear.*Closest passageThe staging database has a port of its own/s)
    expect(card).not.toMatch(/lost|left it out/)
    const look = (fate) =>
      page
        .locator(`#rows .fate.${fate}`)
        .first()
        .evaluate((mark) => {
          const { borderTopStyle, fontWeight } = getComputedStyle(mark)
          return `${mark.textContent} ${borderTopStyle} ${fontWeight}`
        })
    expect(await Promise.all(['kept', 'unclear', 'lost'].map(look))).toEqual([
      'kept solid 400',
      'unclear dashed 400',
      'lost solid 600',
    ])
  })

  it.for(['a run', 'a baseline'])(
    'filters the lost, gained and unjudged probes of a comparison with %s',
    async (side) => {
      const { comparison, after } = await changed()
      const dir = side === 'a run' ? comparison.dir : folder()
      if (side !== 'a run')
        writeFileSync(join(dir, 'report.html'), await comparisonHtml(comparison, undefined, after, dir))
      const page = await open(dir)
      expect(await ids(page)).toEqual(['branch', 'branch', 'log', 'log'])
      expect(await page.locator('#rows td').nth(2).textContent()).toBe('↓ worse1.00 → 0.00')
      const expected = {
        lost: ['branch'],
        gained: ['log'],
        unchanged: ['ticket', 'port', 'flag'],
        'not-judged': ['never'],
      }
      for (const [change, probes] of Object.entries(expected)) {
        await choose(page, 'Change', change)
        expect(await ids(page)).toEqual([...probes, ...probes])
      }
      await page.getByRole('link', { name: '2 gained' }).click()
      expect(await ids(page)).toEqual(['log', 'log'])
      expect(await inSight(page.locator('#rows th').first())).toBe(true)
      await choose(page, 'Change', 'all')
      await choose(page, 'Outcome after', 'lost')
      expect(await ids(page)).toEqual(['branch', 'branch'])
      expect(await page.locator('#rows td').first().textContent()).toMatch(side === 'a run' ? /^kept $/ : /^answered $/)
    },
  )

  it('copies by keyboard a command that runs, for the strategy and window in view', async () => {
    const { dir } = await windowed()
    const page = await open(dir, 1200, '#strategy=tail&outcome=shed')
    await page.locator('#rows button').first().press('Enter')
    expect(await page.locator('mark').allTextContents()).toContain('QX4417')
    await page.getByRole('button', { name: 'Copy command' }).press('Enter')
    await page.getByRole('button', { name: 'Copied' }).waitFor()
    await page.keyboard.press('Escape')
    await until(() => page.locator('#rows button:focus').count()).toBe(1)
    await page.getByLabel('Search').press('ControlOrMeta+v')
    await until(() => page.getByLabel('Search').inputValue()).toContain(' explain ')

    const command = await page.getByLabel('Search').inputValue()
    const { stdout } = await promisify(execFile)('sh', ['-c', command], { cwd: dir })
    expect(stdout.match(/^\S+ at [\d,]+: .*/gm)).toEqual(['tail at 1,024: lost (shed)'])
    expect(stdout.split('\n').length).toBeLessThan(25)
  })

  it.for([1200, 375])('keeps Close, the question and the next page in sight at %i pixels', async (width) => {
    const page = await open((await windowed()).dir, width)
    await page.getByRole('button', { name: 'Next' }).click()
    await page.getByRole('button', { name: 'Previous' }).click()
    expect(await shown(page)).toBe('1–20 of 24')
    const question = page.locator('#rows th').first()
    expect(await inSight(question)).toBe(true)
    await page
      .locator('#rows tr:first-child td')
      .last()
      .evaluate((cell) => cell.scrollIntoView({ block: 'nearest', inline: 'end' }))
    expect(await inSight(question)).toBe(true)

    await question.click()
    await page.getByRole('button', { name: 'Copy command' }).scrollIntoViewIfNeeded()
    expect(await page.locator('.detail').evaluate((box) => box.scrollTop)).toBeGreaterThan(0)
    for (const part of [page.getByRole('button', { name: 'Close' }), page.locator('dialog h2')])
      expect(await inSight(part)).toBe(true)
    await page.mouse.click(2, 2)
    expect(await page.locator('dialog[open]').count()).toBe(0)
  })

  it.each([1200, 375])(
    'shows the figures of summary.csv, and fits them and their labels in %i pixels',
    async (width) => {
      const { dir } = await windowed()
      const page = await open(dir, width)
      const rows = await page.locator('section:has(> h2 a:text-is("Results")) tbody tr:visible').allTextContents()
      const figures = readCsv(dir, 'summary.csv')
        .filter(({ window }) => window === '1024')
        .map(({ strategy, fidelity }) => strategy + Number(fidelity).toFixed(2))
      expect(rows.map((row) => row.split(' ')[0])).toEqual(figures)
      expect(await overhang(page)).toBe(0)

      // Firefox counts a label's halo in its client rectangle, and getBBox leaves it out.
      const boxes = await page.locator('.label:visible').evaluateAll((labels) =>
        labels.map((label) => {
          const { x, y, width, height } = label.getBBox()
          const { a, d, e, f } = label.getScreenCTM()
          return { left: e + a * x, right: e + a * (x + width), top: f + d * y, bottom: f + d * (y + height) }
        }),
      )
      const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 3 < b.bottom && b.top + 3 < a.bottom
      expect(boxes.length).toBeGreaterThanOrEqual(3 * figures.length)
      expect(boxes.filter((a) => boxes.some((b) => a !== b && overlap(a, b)))).toEqual([])
    },
  )

  it('does not call a clear difference noise where it names no winner', async () => {
    const mined = [...'abcdefgh']
      .map(session)
      .map((one) => ({ ...one, probes: [{ ...one.probes[0], origin: 'mined' }] }))
    const page = await open((await benchOf(mined, { windows: [1024], strategies: ['ranked', 'tail'] })).dir)
    const section = page.locator('section:has(> h2 a:text-is("Paired differences"))')
    expect(await section.locator('td').textContent()).toMatch(/^† \+1\.00/)
    expect(await section.locator('.caption').textContent()).toContain('† marks one that names no winner: mined')
  })

  it('says so when a run has one session, is incomplete or has nothing to score', async () => {
    const broken = {
      name: 'broken',
      start: () => ({ observe() {}, assemble: () => Promise.reject(new Error(HOSTILE)) }),
    }
    const runs = [
      [await benchOf([session('a')], {}), 'One session is too few'],
      [await benchOf([session('a')], { strategies: [broken, 'tail'] }), HOSTILE],
      [await benchOf([session('a')], { signal: AbortSignal.abort() }), 'The run is incomplete'],
      [await benchOf([{ messages: [{ role: 'user', content: 'Hello.' }] }], {}), 'no probe could be scored'],
    ]
    for (const [{ dir }, words] of runs) {
      const page = await open(dir)
      expect(await page.locator(VIEW).textContent()).toContain(words)
      expect(await page.locator('main').innerHTML()).not.toMatch(/NaN|Infinity|undefined/)
    }
  })

  it('puts the summaries and replies of a comparison side by side', async () => {
    await serve({
      reply: ({ model, system, text }) =>
        model === 'reader'
          ? (text.match(text.includes('Vault code?') ? /QX4417/ : /LM9920/)?.[0] ?? `No idea. ${HOSTILE}`)
          : system.includes('Keep codes')
            ? 'The vault code is QX4417.'
            : `They spoke of the weather. ${HOSTILE}`,
    })
    const models = { summarizer: 'openai:summarizer', reader: 'openai:reader', strategies: ['compact'] }
    const before = await benchOf([...'abcdefgh'].map(session), { ...models, prompt: 'Keep codes.' })
    const after = await benchOf([...'abcdefgh'].map(session), { ...models, prompt: `Be brief. ${HOSTILE}` })
    const dir = folder()
    const comparison = await compare(before.dir, after.dir, { out: join(dir, 'comparison') })

    writeFileSync(join(dir, 'report.html'), await comparisonHtml(comparison, before, after, dir))
    const page = await open(dir)
    expect(await page.locator('h1').textContent()).toContain('Regression')
    expect(await page.getByRole('status').textContent()).toBe('1–8 of 8')
    await page.locator('#rows button').first().click()
    const [was, is] = await page.locator('.result').all()
    expect(await was.textContent()).toMatch(/Before: answered.*ReplyQX4417.*The vault code is QX4417/s)
    expect(await is.textContent()).toMatch(/After: missed dropped-by-summarizer.*No idea.*They spoke of the weather/s)
    expect((await was.boundingBox()).y).toBe((await is.boundingBox()).y)
  })
})
