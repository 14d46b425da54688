import { type ChildProcess, spawn, spawnSync } from 'node:child_process'
import type { Socket } from 'node:net'

/** A child that is started `detached` leads a group, which all that it starts joins. Windows has no such groups. */
export const HAS_GROUPS = process.platform !== 'win32'

/** Ends a process with all that it has started. It may have ended already. */
export function killTree(pid: number): void {
  if (!HAS_GROUPS) return void spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, 'SIGKILL')
      return
    } catch {
      // There is no such group, or no such process.
    }
  }
}

/**
 * Sees that a detached child and its group do not outlive this process, even one that is killed. Gives the function
 * that ends them sooner.
 */
export function tieToThisProcess(child: ChildProcess): () => void {
  let { pid } = child
  // The shell waits for the end of a pipe that only we hold. On Windows, Node ends its children by itself.
  const reaper =
    pid && HAS_GROUPS
      ? spawn('/bin/sh', ['-c', `read _; kill -9 -${pid}`], { detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
      : undefined
  reaper?.on('error', () => {}).unref()
  ;(reaper?.stdin as Socket | undefined)?.unref()
  return () => {
    if (pid) killTree(pid)
    // The number may soon be another process's.
    pid = undefined
    reaper?.kill()
  }
}
