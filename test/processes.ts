import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { onTestFinished, vi } from 'vitest'

export async function until(condition) {
  while (!condition()) await sleep(10)
}

/** Stops the clock of this process's watchdogs. The function that it gives moves it past the default --timeout. */
export function hurryWatchdogs() {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => vi.useRealTimers())
  return () => vi.advanceTimersByTime(31_000)
}

/** The number that some process writes into the file `pid`. */
export async function notedPid(dir) {
  const read = () => existsSync(join(dir, 'pid')) && Number(readFileSync(join(dir, 'pid'), 'utf8'))
  await until(read)
  return read()
}

/** A zombie has ended too: in a container, nobody may collect it. */
export function hasEnded(pid) {
  return until(() => !/^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout.trim()))
}
