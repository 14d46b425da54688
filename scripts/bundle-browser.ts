// The last step of the build: puts the page's script into dist/ as text.
import { writeFileSync } from 'node:fs'
import { pageScript } from '../src/reports/html/page-script.js'

const built = (path: string): URL => new URL(`../dist/reports/html/${path}`, import.meta.url)
writeFileSync(built('page-script.js'), `export const pageScript = async () => ${JSON.stringify(await pageScript())}\n`)
