import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { chromium } from 'playwright-core'
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest'

export const executablePath =
  process.env.CHROMIUM ??
  (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser'].map((name) => join(dir, name)))
    .find(existsSync)

export const HOSTILE = `</script><script>window.ran=1</script><img src="x.png" onerror="window.ran=1"><!--'`

/** Starts Chromium for a suite. Every page that is opened must log nothing, fetch nothing and run no recorded script. */
export function useChromium() {
  let browser
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] })
  })
  afterAll(() => browser?.close())

  return async (dir, width = 1200) => {
    const page = await browser.newPage({ viewport: { width, height: 800 } })
    const url = pathToFileURL(join(dir, 'report.html')).href
    const troubles = []
    page.on('console', (message) => troubles.push(message.text()))
    page.on('pageerror', (error) => troubles.push(error.message))
    page.on('request', (request) => request.url() !== url && troubles.push(request.url()))
    await page.goto(url)
    onTestFinished(async () => {
      expect(await page.evaluate('[window.ran, document.images.length]')).toEqual([undefined, 0])
      expect(troubles).toEqual([])
      await page.close()
    })
    return page
  }
}
