import { rules } from '@secretlint/secretlint-rule-preset-recommend'
import type { Secret } from './secret.js'

/** As much of a rule as is used here. secretlint's own runner is asynchronous and slow to load, and its rules are neither. */
interface LintRule {
  meta: { id: string }
  create(context: LintContext, options: { enableIDScanRule: boolean }): { file(source: LintSource): void }
}
interface LintContext {
  createTranslator(): (id: string, data?: Record<string, string>) => LintReport['message']
  report(report: LintReport): void
}
interface LintSource {
  content: string
  filePath: string
  ext: string
}
interface LintReport {
  message: { id: string; data?: Record<string, string> }
  range: [number, number]
}

const PASSWORD_IN_ADDRESS = /:\/\/[^:/\s]+:([^@\s]+)@/

/** What a text must hold for a slow rule to find anything in it. */
const CUES: Record<string, RegExp> = {
  aws: /A[3A-Z][A-Z\d]{18}|(?:SECRET|[Ss]ecret)_?[Aa]/,
  basicauth: /:\/\/\S{1,600}@/,
  'database-connection-string': /(?:mongodb|mysql|postgres)[\w+]{0,4}:\/\//i,
}

let reports: LintReport[] = []
const scanners = (rules as unknown as LintRule[])
  // A comment in a file that the agent happened to read must not switch the scan off.
  .filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  .map(({ meta, create }) => {
    const rule = meta.id.replace('@secretlint/secretlint-rule-', '')
    const context: LintContext = {
      createTranslator: () => (id, data) => ({ id, data }),
      report: (report) => reports.push(report),
    }
    return { cue: CUES[rule], scanner: create(context, { enableIDScanRule: true }) }
  })

/** What secretlint's recommended rules find: the keys of AWS, GitHub, Slack, npm, OpenAI, Anthropic and others. */
export function* secretlint(content: string): Generator<Secret> {
  reports = []
  const source = { content, filePath: 'session.txt', ext: '.txt' }
  for (const { cue, scanner } of scanners) if (cue?.test(content) ?? true) scanner.file(source)
  for (const { message, range } of reports) {
    // An account's number is no secret, and the range given for a secret key starts at its label.
    if (message.id === 'AWSAccountID') continue
    const text = message.id === 'AWSSecretAccessKey' ? String(message.data?.KEY) : content.slice(...range)
    const start = content.indexOf(text, range[0])
    yield { start, end: start + text.length, values: [PASSWORD_IN_ADDRESS.exec(text)?.[1] ?? text] }
  }
}
