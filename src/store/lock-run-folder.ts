import { randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { InputError } from '../support/errors.js'
import { sha256 } from '../support/hash.js'

const PREFIX = '.bothways-lock'
const HEARTBEAT_MS = 5_000
const LONGEST_SILENCE_MS = 60_000

/**
 * Keeps other runs out of the folder until the returned function is called. Each comer leaves a file named after
 * itself before it looks for others, so two cannot both get in, even while both clear away a dead owner's file.
 */
export function lockRunFolder(dir: string): () => void {
  const machine = sha256(hostname()).slice(0, 12)
  const own = join(dir, [PREFIX, machine, process.pid, startOf(process.pid), randomUUID()].join('_'))
  mkdirSync(dir, { recursive: true })
  writeFileSync(own, '')
  const heartbeat = setInterval(() => utimes(own, new Date(), new Date(), () => {}), HEARTBEAT_MS).unref()
  const unlock = (): void => {
    clearInterval(heartbeat)
    rmSync(own, { force: true })
  }

  for (const name of readdirSync(dir)) {
    const [prefix, itsMachine, pid, start] = name.split('_')
    const file = join(dir, name)
    if (prefix !== PREFIX || file === own) continue
    const isLocal = itsMachine === machine
    if (isLocal ? startOf(Number(pid)) === start : isFresh(file)) {
      unlock()
      const cure = isLocal ? 'Wait for it or stop it' : 'If that has ended, try again in a minute'
      throw new InputError(
        `${dir} is in use by process ${pid}${isLocal ? '' : ' on another machine'}. ${cure}, or choose another --out.`,
      )
    }
    rmSync(file, { force: true })
  }
  return unlock
}

/** Nothing for a dead process. On Linux, the start time tells a live one from a later one with the same id. */
function startOf(pid: number): string | undefined {
  try {
    if (!existsSync('/proc/self/stat')) {
      process.kill(pid, 0)
      return 'unknown'
    }
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    // A killed process lingers as a zombie until it is reaped, which in a container may be never.
    return fields[0] === 'Z' ? undefined : fields[19]
  } catch {
    return undefined
  }
}

function isFresh(file: string): boolean {
  const touched = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0
  return Math.abs(Date.now() - touched) < LONGEST_SILENCE_MS
}
