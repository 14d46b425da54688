import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { readSessions } from '../src/sessions/read/read-sessions.js'
import type { Session } from '../src/sessions/session.js'

export const CASES = join(import.meta.dirname, 'cases')

/** A folder that lasts for one test. A list of values is written as JSON Lines. */
export function folderOf(files: Record<string, string | Buffer | unknown[]>): string {
  const folder = mkdtempSync(join(tmpdir(), 'bothways-files-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), Array.isArray(content) ? jsonLines(content) : content)
  }
  return folder
}

export function jsonLines(values: unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('')
}

export async function readAll(...paths: string[]): Promise<{ sessions: Session[]; warnings: string[] }> {
  const sessions: Session[] = []
  const warnings: string[] = []
  for await (const { session } of readSessions(paths, { warn: (text) => warnings.push(text) })) sessions.push(session)
  return { sessions, warnings }
}
