import { EXEC } from '../../settings/strategy-settings.js'
import { InputError } from '../../support/errors.js'
import { type Strategy, StrategyFailed } from '../strategy.js'
import type { MessageFunction } from './message-function.js'
import { messageStrategy } from './message-strategy.js'
import { ONLY_ANSWERS, Program } from './program.js'

const PROVIDER_VARIABLE = /^(ANTHROPIC|OPENAI)_|API_?KEY|AUTH_TOKEN/i
/** A shorter value, such as "1", is no key, and other variables may have it by chance. */
const SHORTEST_KEY = 12

/** A program's answers may have gone to the wrong requests. This can be known only once its output has ended. */
export class AnswersShifted extends StrategyFailed {}

interface ProgramOptions {
  /** Where it runs; by default the working folder. */
  folder?: string
  /** The variables that the run's config names as holding keys. */
  keyEnvs?: readonly string[]
}

/** A message function in another process, for `exec:COMMAND`. Nothing is started before the first request. */
export function programStrategy(use: string, { folder, keyEnvs = [] }: ProgramOptions = {}): Strategy {
  const command = use.slice(EXEC.length).trim()
  if (!command) throw new InputError(`"${use}" names no command. Write it as 'exec:python3 mine.py'.`)
  let latest: Program | undefined
  // A replay stays with one life of the program, which may hold state for it. After a crash, the next starts another.
  const programs = new Map<string, Program>()

  const run: MessageFunction = async (messages, { replay, probe, budget, prompt, model }) => {
    let program = programs.get(replay)
    if (!program) {
      if (!latest || latest.fault) latest = new Program({ command, cwd: folder, env: environmentWithout(keyEnvs) })
      program = latest
      programs.set(replay, program)
    }
    return program.ask({ replay, probe, messages, budget, prompt, model })
  }
  const close = async (): Promise<void> => {
    const all = [...new Set(programs.values())]
    programs.clear()
    latest = undefined
    await Promise.all(all.map((program) => program.close()))
    if (all.some(({ surplus }) => surplus > 0))
      throw new AnswersShifted(`The program gave more answers than it got requests, so none counts. ${ONLY_ANSWERS}.`)
  }
  return { ...messageStrategy(run, { name: use, close }), with: undefined, lastWords: () => latest?.lastWords() ?? '' }
}

/** With no key, the program's calls cannot get round the cache and the cap by mistake. */
function environmentWithout(keyEnvs: readonly string[]): NodeJS.ProcessEnv {
  const all = Object.entries(process.env)
  const isWithheld = (name: string): boolean => PROVIDER_VARIABLE.test(name) || keyEnvs.includes(name)
  const isKey = (name: string): boolean => /API_?KEY|TOKEN/i.test(name) || keyEnvs.includes(name)
  const keys = all.flatMap(([name, value = '']) =>
    isWithheld(name) && isKey(name) && value.length >= SHORTEST_KEY ? value : [],
  )
  const kept = all.filter(([name, value = '']) => !isWithheld(name) && !keys.some((key) => value.includes(key)))
  const direct = [process.env.no_proxy ?? process.env.NO_PROXY, '127.0.0.1'].filter(Boolean).join(',')
  // Python would otherwise hold its answers back in a buffer, and both sides would wait.
  return { ...Object.fromEntries(kept), no_proxy: direct, NO_PROXY: direct, PYTHONUNBUFFERED: '1' }
}
