import type { ArmComparison, Comparison } from '../gate/verdict/comparison.js'
import { armName } from '../text/figures.js'
import { plainText } from '../text/plain-text.js'
import { overview, whatMoved } from './gate-summary.js'
import { toText } from './render/text.js'

/** An inconclusive result fails, as its exit code does: a viewer would show a skipped one as green. */
const ELEMENTS = {
  pass: undefined,
  regression: 'failure',
  inconclusive: 'failure',
  incomplete: 'error',
  'not-compared': 'skipped',
} as const

interface TestCase {
  name: string
  verdict: Comparison['verdict'] | ArmComparison['verdict']
  reason: string
  output: string
}

/** A test case for each strategy and window. */
export function comparisonJunit(comparison: Comparison): string {
  const cases: TestCase[] =
    comparison.arms.length === 0
      ? [{ ...comparison, name: 'gate', output: toText(overview(comparison)) }]
      : comparison.arms.map((arm) => ({
          ...arm,
          name: armName(arm),
          output: toText([...overview({ ...comparison, arms: [arm] }), ...whatMoved(arm)]),
        }))
  const count = (element: string): number => cases.filter(({ verdict }) => ELEMENTS[verdict] === element).length
  const totals = `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}"`
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="bothways gate" ${totals} skipped="${count('skipped')}">`,
    ...cases.flatMap(caseLines),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n')
}

function caseLines({ name, verdict, reason, output }: TestCase): string[] {
  const element = ELEMENTS[verdict]
  const type = element === 'skipped' ? '' : ` type="${verdict}"`
  return [
    `    <testcase classname="bothways.gate" name="${xmlText(name)}">`,
    element
      ? `      <${element}${type} message="${xmlText(reason)}">${xmlText(output)}</${element}>`
      : `      <system-out>${xmlText(output)}</system-out>`,
    '    </testcase>',
  ]
}

function xmlText(text: string): string {
  // XML has no way to write these, not even as references.
  return plainText(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
}
