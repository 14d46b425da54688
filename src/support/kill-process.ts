/** Ends a process, with its group if it leads one. It may have ended already. */
export function killProcess(pid: number): void {
  for (const target of [-pid, pid]) {
    try {
      process.kill(target, 'SIGKILL')
      return
    } catch {
      // There is no such group, or no such process.
    }
  }
}
