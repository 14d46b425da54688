import { InputError } from '../../support/errors.js'
import { ENCODINGS, TOKENIZERS } from '../../tokens/tokenizer.js'
import { DEFAULTS } from '../defaults.js'
import type { BenchOptions } from '../options.js'

/** Refuses options that make no sense, alone or together. Messages use the flags' names. */
export function checkOptions(options: BenchOptions): void {
  const { windows = [DEFAULTS.window], outputReserve = DEFAULTS.outputReserve, shard } = options
  for (const window of windows) requireWhole('--window', window, 1)
  requireWhole('--output-reserve', outputReserve, 0)
  requireWhole('--repeats', options.repeats, 1)
  requireWhole('--limit', options.limit, 1)
  requireWhole('--plant', options.plant, 0)
  requireWhole('--seed', options.seed, 0)
  requireWhole('--concurrency', options.concurrency, 1)
  requireWhole('--retries', options.retries, 0)
  requireOneOf('--tokenizer', options.tokenizer, TOKENIZERS)
  requireOneOf('--encoding', options.encoding, ENCODINGS)

  const smallest = Math.min(...windows)
  const faults: [boolean | undefined, string][] = [
    [windows.length === 0, '--window lists no window. Give one, such as 8192.'],
    [options.strategies?.length === 0, '--strategies lists no strategy. Name one, or leave it out for the defaults.'],
    [
      outputReserve >= smallest,
      `--output-reserve ${outputReserve} leaves no room in a --window of ${smallest}. Lower the reserve or raise the window.`,
    ],
    [outputReserve === 0 && !!options.reader, '--output-reserve 0 leaves the reader no room to reply. Raise it.'],
    [options.timeout !== undefined && !(options.timeout > 0), '--timeout has to be a number of seconds above 0.'],
    [
      options.maxCost !== undefined && !(options.maxCost >= 0),
      '--max-cost has to be a number of dollars, such as 2.50.',
    ],
    [
      !!options.judges?.length && !options.reader,
      "--judge marks a reader's replies. Add --reader SPEC or --model SPEC.",
    ],
    [options.batch && !options.reader, '--batch sends reader and judge calls. Add --reader SPEC, or drop it.'],
    [options.resume && !options.out, '--resume needs --out with the folder of the run to go on with.'],
    [options.cacheOnly && options.cacheDir === false, '--cache-only and --no-cache exclude each other. Drop one.'],
    [options.prompt?.trim() === '', 'The compaction prompt is empty. Write one, or leave --prompt out.'],
    [
      shard && !([shard.index, shard.count].every(Number.isInteger) && shard.index >= 1 && shard.index <= shard.count),
      `--shard ${shard?.index}/${shard?.count} does not exist. Shards run from 1/N to N/N.`,
    ],
  ]
  const fault = faults.find(([applies]) => applies)
  if (fault) throw new InputError(fault[1])
}

function requireWhole(flag: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return
  throw new InputError(`${flag} is ${value}. Give a whole number from ${least} up.`)
}

function requireOneOf(flag: string, value: string | undefined, known: readonly string[]): void {
  if (value !== undefined && !known.includes(value))
    throw new InputError(`${flag} is "${value}". Use ${known.join(' or ')}.`)
}
