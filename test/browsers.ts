import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium, firefox } from 'playwright-core'
import { afterAll, expect, it, onTestFinished } from 'vitest'

// Each browser is found on PATH, or in the variable CHROMIUM or FIREFOX.
function onPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return folders.flatMap((folder) => names.map((name) => join(folder, name))).find(existsSync)
}

export const BROWSERS = [
  {
    name: 'Chromium',
    driver: chromium,
    executablePath: process.env.CHROMIUM ?? onPath('chromium', 'chromium-browser'),
    args: ['--disable-gpu', '--disable-quic'],
  },
  // This channel drives a stock Firefox by WebDriver BiDi. From 1.65 Playwright sends a command that Firefox ESR lacks.
  {
    name: 'Firefox',
    driver: firefox,
    executablePath: process.env.FIREFOX ?? onPath('firefox-esr', 'firefox'),
    channel: 'moz-firefox',
  },
]

export const SUITE = { timeout: 300_000 }

/** How far the page scrolls sideways. */
export const overhang = (page) =>
  page.evaluate('document.documentElement.scrollWidth - document.documentElement.clientWidth')

export const HOSTILE = `</script><script>window.ran=1</script><img src="x.png" onerror="window.ran=1"><!--'`

/**
 * One browser for a suite, and an `it` that skips where it is not installed. Every page that is opened must log
 * nothing, fetch nothing and run no recorded script.
 */
export function useBrowser({ name: _name, driver, ...options }) {
  let started
  afterAll(async () => (await started)?.close())

  const open = async (dir, width = 1200, hash = '') => {
    started ??= driver.launch({ ...options, timeout: 0 })
    const page = await (await started).newPage({ viewport: { width, height: 800 } })
    // The test's own limit is the only one, since a loaded machine can take long over any step.
    page.setDefaultTimeout(0)
    const url = pathToFileURL(join(dir, 'report.html')).href
    const troubles = []
    page.on('console', (message) => troubles.push(message.text()))
    page.on('pageerror', (error) => troubles.push(error.message))
    page.on('request', (request) => request.url().split('#')[0] !== url && troubles.push(request.url()))
    onTestFinished(async () => {
      const traces = await page.evaluate('[window.ran, document.images.length]').finally(() => page.close())
      expect([...traces, troubles]).toEqual([undefined, 0, []])
    })
    await page.goto(url + hash)
    return page
  }
  return { open, it: it.skipIf(!options.executablePath) }
}
