import { spawnSync } from 'node:child_process'
import { realpathSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import { COMPACTION_SYSTEM_PROMPT } from '../core/index.js'
import type { NamedPrompt } from '../run/options.js'
import { tidyPrompt } from '../run/plan-run.js'
import { InputError } from '../support/errors.js'
import { readText } from '../support/files.js'
import type { GateOptions } from './options.js'

const GIT = 'git:'

export function newPrompt({ prompt, promptFile }: GateOptions): NamedPrompt {
  return named(
    prompt ?? (promptFile === undefined ? undefined : readText(promptFile, 'the prompt')),
    promptFile ?? 'the new prompt',
  )
}

export function oldPrompt({ against, againstFile, promptFile }: GateOptions): NamedPrompt {
  if (against !== undefined || againstFile === undefined) return named(against, againstFile ?? 'the old prompt')
  const text = againstFile.startsWith(GIT) ? fromGit(againstFile, promptFile) : readText(againstFile, 'the old prompt')
  return named(text, againstFile)
}

function named(text: string | undefined, name: string): NamedPrompt {
  if (text === undefined) return { name: 'the built-in prompt', text: tidyPrompt(COMPACTION_SYSTEM_PROMPT) }
  if (text.trim() === '') throw new InputError(`${name} is empty. Write a compaction prompt in it.`)
  return { name, text: tidyPrompt(text) }
}

function fromGit(source: string, promptFile: string | undefined): string {
  const [ref = '', ...path] = source.slice(GIT.length).split(':')
  const refuse = (why: string): never => {
    throw new InputError(`--against ${source}: ${why}`)
  }
  // Git would read a leading dash as an option, and an empty revision as the index.
  if (ref === '' || ref.startsWith('-')) refuse('that is not a revision. Write it as git:main or git:HEAD~1.')
  const file =
    path.length === 0
      ? realpathSync(promptFile ?? refuse('name the file, with --prompt or as git:REF:path.'))
      : undefined

  const object = `${ref}:${file ? `./${basename(file)}` : path.join(':')}`
  const { error, status, stdout, stderr } = spawnSync('git', ['cat-file', 'blob', object], {
    cwd: file && dirname(file),
  })
  if (error) refuse(`git could not be run (${error.message}). Install it, or give the old prompt as a file.`)
  if (status !== 0) {
    refuse(
      `git cannot read ${object} (${String(stderr).trim()}). Check that the file exists at that revision, and that the revision is fetched: in GitHub Actions, set fetch-depth to 0.`,
    )
  }
  return new TextDecoder().decode(stdout)
}
