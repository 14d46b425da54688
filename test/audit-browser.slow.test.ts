import { statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect } from 'vitest'
import { audit } from '../src/api/audit.js'
import { writeAudit } from '../src/reports/audit/write-audit.js'
import { compacted, compactedSession, idle } from './audit-fixture.js'
import { BROWSERS, HOSTILE, overhang, SUITE, useBrowser } from './browsers.js'
import { scratch } from './run-cli.js'
import { assistant, user } from './sessions.js'

const PUSH = 'Never push to the main branch.'
const MOCKS = 'Do not use mocks in tests.'

/** The first summary keeps both rules and the second only one, which the user then has to repeat. */
const twiceCompacted = (id, extra = '') =>
  compactedSession(
    [
      [user(`${PUSH} ${MOCKS}`), assistant('Understood.'), ...idle(8)],
      compacted(`${PUSH} ${MOCKS}`),
      idle(8),
      compacted(`${MOCKS} ${extra} The end.`),
      idle(1),
      user(`I told you: never push to the main branch. ${extra}`),
      assistant('Sorry.'),
    ],
    id,
  )

const auditOf = (...sessions) => audit({ sessions, out: scratch() })
const brokenLinks = (page) =>
  page.$$eval('a[href]', (links) =>
    links.map((link) => link.getAttribute('href')).filter((href) => !document.getElementById(href.slice(1))),
  )

describe.for(BROWSERS)("the audit's page in $name", SUITE, (browser) => {
  const { it, open } = useBrowser(browser)

  it('opens on a finding in three parts, whose link to its summary survives a reload', async () => {
    const page = await open((await auditOf(twiceCompacted('one'))).dir)
    const parts = page.locator('#to-check-by-eye .beside pre')
    const [said, , next] = await parts.allInnerTexts()
    expect([said.includes(PUSH), next.includes('I told you')]).toEqual([true, true])
    const boxes = await Promise.all((await parts.all()).map((part) => part.boundingBox()))
    expect(boxes.map(({ y }) => y === boxes[0].y && y < 700)).toEqual([true, true, true])

    expect(await brokenLinks(page)).toEqual([])
    await page.getByText('one, compaction 2').click()
    await page.reload()
    expect(await page.locator(':target pre').innerText()).toMatch(/The end\.$/)
    expect((await page.locator(':target').boundingBox()).y).toBeLessThan(page.viewportSize().height)
  })

  it('shows hostile text as text, and fits a phone', async () => {
    const page = await open((await auditOf(twiceCompacted(HOSTILE, `${HOSTILE}${'w'.repeat(300)}`))).dir, 360)
    expect(await page.locator('#summaries h3').innerText()).toBe(HOSTILE)
    expect(await page.locator('#summaries pre').last().innerText()).toContain(HOSTILE)
    expect(await overhang(page)).toBe(0)
  })

  it('stays under 10 MB, says what it left out, and keeps its links whole', async () => {
    const one = await auditOf(twiceCompacted('one'))
    const [session] = one.sessions
    const compactions = session.compactions.map((compaction) => ({ ...compaction, summary: '<a> & '.repeat(9000) }))
    const sessions = Array.from({ length: 70 }, (_, index) => ({ ...session, id: `s${index}`, compactions }))
    await writeAudit({ ...one, sessions }, one.dir)
    expect(statSync(join(one.dir, 'report.html')).size).toBeLessThan(10_000_000)
    const page = await open(one.dir)
    expect(await page.locator('#sessions .caption').textContent()).toMatch(/\d+ more sessions/)
    expect(await brokenLinks(page)).toEqual([])
  })
})
