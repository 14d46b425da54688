import { type PreparedData, prepareData } from '../run/prepare-data.js'
import { shippedRecording } from '../run/recorded-summaries.js'
import type { Session } from '../sessions/session.js'
import { withDefaults } from '../settings/settings.js'
import { InputError } from '../support/errors.js'
import { count, plural } from '../text/figures.js'
import { type CountTokens, loadTokenizer } from '../text/tokenizer.js'
import { placeCompactions, tokensHeld } from '../turns/place-compactions.js'
import { toTimeline } from '../turns/timeline.js'
import type { GateOptions } from './options.js'

/** The options with a window, and the data if it had to be read for that. Only the bundled data has a default. */
export async function withWindow<T extends GateOptions>(
  options: T,
  forBundled?: number,
): Promise<[options: T, data?: PreparedData]> {
  if (options.windows) return [options]
  if (shippedRecording(options)) return [{ ...options, windows: forBundled && [forBundled] }]

  const data = await prepareData(options)
  const countTokens = await loadTokenizer(withDefaults(options))
  const sizes = Array.from(data.sessions, (session) => sizesAtCompactions(session, countTokens)).flat()
  const median = sizes.sort((a, b) => a - b)[Math.floor(sizes.length / 2)] ?? 0
  const window = Number(median.toPrecision(2))
  if (window <= withDefaults(options).outputReserve) {
    const why = sizes.length > 0 ? 'compact at a size within --output-reserve' : 'have no compaction that shows it'
    throw new InputError(
      `The gate needs your agent's window, and the sessions ${why}. Give it with --window, such as --window 200k.`,
    )
  }
  data.warn(
    `The window is ${count(window)} tokens: the median history at the sessions' own ${plural(sizes.length, 'compaction')}. --window sets another.`,
  )
  return [{ ...options, windows: [window] }, data]
}

/** In the tokens that a replay counts. The agent's own figure includes tools and prompts that no transcript holds. */
function sizesAtCompactions(session: Session, countTokens: CountTokens): number[] {
  if (!session.compactions?.length) return []
  return placeCompactions(session, toTimeline(session, countTokens)).map(({ before }) =>
    tokensHeld(before, session, countTokens),
  )
}
