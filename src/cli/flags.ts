import { type Command, InvalidArgumentError } from 'commander'
import { DEFAULTS } from '../run/defaults.js'

/** The flags that commands share. None has a default here, so that a config file can fill what was not given. */
export interface Flags {
  limit?: number
  probes?: string
  plant?: number
  probeWriter?: string
  redact?: boolean
  seed?: number
  strategies?: string[]
  window?: number[]
  outputReserve?: number
  prompt?: string
  repeats?: number
  tokenizer?: string
  encoding?: string
  config?: string
  model?: string
  summarizer?: string
  reader?: string
  judge?: string[]
  price?: string[]
  priceAs?: string
  maxCost?: number
  concurrency?: number
  retries?: number
  timeout?: number
  batch?: boolean
  cacheDir?: string
  cache?: boolean
  cacheOnly?: boolean
  out?: string
  resume?: boolean
  shard?: { index: number; count: number }
}

export function numberFlag(text: string): number {
  const value = Number(text.trim().replace(/^\$/, ''))
  if (text.trim() === '' || !Number.isFinite(value)) throw new InvalidArgumentError('Give a plain number, such as 2.5.')
  return value
}

function listFlag(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((part) => part.trim() || [])]
}

function repeatedFlag(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

function windowsFlag(text: string, earlier: number[] = []): number[] {
  if (/^\d{1,2}(,\d{3})+$|,0\d\d$/.test(text))
    throw new InvalidArgumentError('Commas part windows: write 8192, not 8,192.')
  return [...earlier, ...listFlag(text).map(numberFlag)]
}

export function shardFlag(text: string): Flags['shard'] {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? []
  if (!count) throw new InvalidArgumentError('Write it as I/N, such as 1/4.')
  return { index: Number(index), count: Number(count) }
}

export function addSessionFlags(command: Command): Command {
  return command
    .optionsGroup('Sessions and probes:')
    .option('--limit <n>', 'only the first n sessions', numberFlag)
    .option('--redact', 'blank out what looks like a secret')
}

export function addProbeFlags(command: Command): Command {
  return addSessionFlags(command)
    .option('--probes <file>', 'your own probes, as CSV or JSON Lines')
    .option('--plant <n>', 'plant n unguessable details in each session', numberFlag)
    .option('--probe-writer <spec>', 'a model that writes more probes')
    .option('--seed <n>', `for probes and the judges' order (default: ${DEFAULTS.seed})`, numberFlag)
}

/** `strategies` and `repeats` say what the command does without those flags. */
export function addReplayFlags(command: Command, defaults: { strategies: string; repeats?: string }): Command {
  return command
    .optionsGroup('Replay:')
    .option('--strategies <a,b>', `names, or paths of plugins (default: ${defaults.strategies})`, listFlag)
    .option('--window <n,n>', `context windows in tokens (default: ${DEFAULTS.window})`, windowsFlag)
    .option('--output-reserve <n>', `tokens kept for the reply (default: ${DEFAULTS.outputReserve})`, numberFlag)
    .option('--prompt <file>', 'the compaction prompt (default: the built-in one)')
    .option('--repeats <n>', `replays of each session (default: ${defaults.repeats ?? DEFAULTS.repeats})`, numberFlag)
    .option('--tokenizer <name>', 'gpt-tokenizer (default) or js-tiktoken')
    .option('--encoding <name>', 'cl100k_base (default) or o200k_base')
    .option('--config <file>', 'a YAML file of settings; flags override it')
}

export function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Models (a spec is anthropic:MODEL or openai:MODEL):')
    .option('--summarizer <spec>', 'writes the summaries (default: extractive, which is no model)')
    .option('--reader <spec>', 'answers the probes (default: none)')
    .option('--model <spec>', 'both summarizer and reader')
    .option('--judge <spec>', "marks the reader's replies; repeat it for a committee", repeatedFlag)
    .option('--price-as <spec>', "price the replay as this model's input (default: the reader)")
    .option('--batch', "send reader and judge calls through Anthropic's Message Batches")
}

export function addCallFlags(command: Command): Command {
  return command
    .optionsGroup('Calls:')
    .option('--max-cost <usd>', 'stop before spending more', numberFlag)
    .option('--price <spec=in,out>', "a model's dollars for a million tokens; repeatable", repeatedFlag)
    .option('--concurrency <n>', `calls at a time (default: ${DEFAULTS.concurrency})`, numberFlag)
    .option('--retries <n>', `for each call (default: ${DEFAULTS.retries})`, numberFlag)
    .option('--timeout <seconds>', `of silence from a model (default: ${DEFAULTS.timeout})`, numberFlag)
    .option('--cache-dir <dir>', `where replies are kept (default: ${DEFAULTS.cacheDir})`)
    .option('--no-cache', 'neither read nor write that cache')
    .option('--cache-only', 'call nothing; a reply that is not cached is an error')
}

export function addOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Output:')
    .option('--out <dir>', 'the folder for the results (default: a new one under runs/)')
    .option('--resume', 'go on with the run in --out, given the same flags')
}
