#!/usr/bin/env node
import { Command, CommanderError } from 'commander'
import { type InputError, messageOf } from '../support/errors.js'
import { isBadPath } from '../support/files.js'
import { requirePackage } from '../support/this-package.js'
import { COMMANDS } from './commands.js'
import { EXIT, outliveClosedPipes, printError } from './output.js'
import { tuneEngineForThreads } from './tune-engine.js'

const { version, description } = requirePackage('bothways/package.json') as { version: string; description: string }
const program = new Command('bothways').description(`${description}.`).version(version).exitOverride()
for (const command of COMMANDS) program.addCommand(command().exitOverride())
// Commander quotes the argument that it refuses.
const outputError = (text: string): void => printError(...text.replace(/\n$/, '').split(/\n(?=\(Did you mean )/))
for (const command of [program, ...program.commands]) command.configureOutput({ outputError })

outliveClosedPipes()
tuneEngineForThreads()

// A plugin can fail outside any call that we await. Node would then exit 1, which means a regression, or 13 in silence.
let strayed = false
process.on('uncaughtException', (error) => {
  if (!strayed) printError(`Error: something failed in the background, perhaps in a plugin: ${messageOf(error)}`)
  strayed = true
})
const stalled = new Promise<never>((_, reject) => {
  process.once('beforeExit', () =>
    reject(Object.assign(new Error("A plugin's promise never settled."), { name: 'RunStopped' })),
  )
})

try {
  await Promise.race([program.parseAsync(), stalled])
  if (strayed) process.exitCode ||= EXIT.incomplete
} catch (error) {
  process.exitCode = await exitCodeFor(error)
}

/** Never 1, which would tell CI of a regression. */
async function exitCodeFor(error: unknown): Promise<number> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput
  const { name, message, stack, syscall, code, reason } = error as NodeJS.ErrnoException & { reason?: string }
  const badPath = syscall !== undefined && isBadPath({ code })
  const expected = syscall !== undefined || ['InputError', 'RunStopped', 'CallFailed'].includes(name)
  const { lines = [`${message}${badPath ? '. Check the path and its permissions.' : ''}`] } =
    error as Partial<InputError>
  const frames = stack?.split('\n').filter((line) => line.startsWith('    at ')) ?? []
  // A message may quote the input, and CI keeps what is printed.
  const { maskSecrets } = await import('../privacy/scan-text.js')
  const [first, ...rest] = (expected ? lines : [String(error), ...frames]).map((line) => maskSecrets(line))
  printError(`${reason === 'waiting' ? '' : 'Error: '}${first}`, ...rest)
  return name === 'InputError' || reason === 'bad-setup' || badPath ? EXIT.badInput : EXIT.incomplete
}
