/** @jsxRuntime automatic @jsxImportSource preact */
import type { VNode } from 'preact'
import type { ArmComparison, Change, Comparison } from '../../../gate/verdict/comparison.js'
import { USERS_WORDS } from '../../../gate/verdict/parts.js'
import { armName, count, dollars, fromTo, points, share, tokens } from '../../../text/figures.js'
import { linkTo } from '../browser/address.js'
import { excerpt } from '../excerpt.js'
import { Section, Table, WithInterval } from '../parts.js'

export const VERDICTS: Record<Comparison['verdict'] | ArmComparison['verdict'], { text: string; tone: string }> = {
  regression: { text: '✗ Regression', tone: 'bad' },
  inconclusive: { text: '? Inconclusive', tone: 'soft' },
  incomplete: { text: '! Incomplete', tone: 'bad' },
  pass: { text: '✓ Pass', tone: 'good' },
  'not-compared': { text: 'Not compared', tone: 'soft' },
}

const MOST_KINDS = 30
const CHANGE_HEAD = ['n', 'Before', 'After', 'Change in points']
const percent = new Intl.NumberFormat('en-US', { style: 'percent', signDisplay: 'exceptZero' })

/** An arm's name in an address. */
export function viewName({ strategy, window }: ArmComparison): string {
  return window === undefined ? strategy : `${strategy}-${window}`
}

export function Verdicts({ arms, limits }: Comparison): VNode | null {
  if (arms.length === 0) return null
  const changes = arms.map(({ difference }) => difference)
  const priced = arms.some(({ costUsd }) => costUsd.after !== undefined)
  return (
    <Section
      title="Before and after"
      caption={`The mean over the n probes that were judged, with one-sided 95% bounds. The dashed line is the margin, at ${points(-limits.margin)} points.`}
    >
      <div class="verdicts">
        <Table
          head={[
            'Strategy',
            'Verdict',
            ...CHANGE_HEAD,
            'Lost',
            'Gained',
            'Total tokens',
            'Summaries',
            ...(priced ? ['Cost'] : []),
          ]}
          rows={arms.map((arm) => ({
            head: excerpt(armName(arm), 60),
            cells: [
              <td class={VERDICTS[arm.verdict].tone}>{VERDICTS[arm.verdict].text}</td>,
              <ChangeCells change={arm.difference} among={changes} margin={limits.margin} />,
              (['lost', 'gained'] as const).map((change) => (
                <td>
                  {arm[change].length > 0 ? (
                    <a class="to-probes" href={linkTo({ view: viewName(arm), change })}>
                      {count(arm[change].length)}
                    </a>
                  ) : (
                    0
                  )}
                </td>
              )),
              <td>
                {fromTo(arm.tokens ?? {}, tokens)}
                {arm.tokens && <small> {percent.format(arm.tokens.growth)}</small>}
              </td>,
              <td>{fromTo(arm.summarizations, count)}</td>,
              priced && <td>{fromTo(arm.costUsd, dollars)}</td>,
            ],
          }))}
        />
      </div>
    </Section>
  )
}

export function KindChanges({
  arm: { byKind, needed, fromUser },
  margin,
}: {
  arm: ArmComparison
  margin: number
}): VNode | null {
  const byFall = (a: Change, b: Change): number => a.mean - b.mean
  const kinds = [...byKind.toSorted(byFall).slice(0, MOST_KINDS), ...(needed ? [{ ...needed, kind: 'needed' }] : [])]
  const changes = [...kinds.sort(byFall), ...(fromUser ? [{ ...fromUser, kind: USERS_WORDS }] : [])]
  const across = fromUser ? ' The last row cuts across the kinds.' : ''
  if (changes.length === 0) return null
  const rest = byKind.length > MOST_KINDS ? ` These are the worst ${MOST_KINDS}.` : ''
  return (
    <Section
      title="By kind of probe"
      caption={`The largest fall comes first. Small kinds swing widely by chance.${rest}${across}`}
    >
      <Table
        head={['Kind', ...CHANGE_HEAD]}
        rows={changes.map((change) => ({
          head: excerpt(change.kind, 40),
          cells: <ChangeCells {...{ change, margin }} among={changes} />,
        }))}
      />
    </Section>
  )
}

interface ChangeProps {
  change?: Change
  /** The changes that share its scale, which reaches as far on each side of zero. */
  among: readonly (Change | undefined)[]
  margin: number
}

function ChangeCells({ change, among, margin }: ChangeProps): VNode {
  const ends = among.flatMap((one) => [one?.mean, one?.low, one?.high])
  const reach = Math.min(1, Math.max(0.1, 2 * margin, ...ends.map((end = 0) => Math.abs(end))))
  const at = (value: number): string => `${(50 + 50 * Math.max(-1, Math.min(1, value / reach))).toFixed(1)}%`
  return (
    <>
      <td class="soft">{count(change?.probes)}</td>
      <td>{share(change?.before)}</td>
      <td>{share(change?.after)}</td>
      <td>
        <WithInterval measure={change} format={points} />
        {change && (
          <svg class="range change" aria-hidden="true">
            <line class="whisker" x1="50%" x2="50%" y1={-4} y2={18} />
            <line class="whisker" stroke-dasharray="2 2" x1={at(-margin)} x2={at(-margin)} y1={-4} y2={18} />
            <line class="line" x1={at(change.low ?? change.mean)} x2={at(change.high ?? change.mean)} y1={7} y2={7} />
            <circle class="marker" cx={at(change.mean)} cy={7} r={3.5} />
          </svg>
        )}
      </td>
    </>
  )
}
