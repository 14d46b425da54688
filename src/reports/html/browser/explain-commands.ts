import { unique } from '../../../support/collections.js'
import { shellWord } from '../../../text/shell-word.js'
import type { Column, Entry, ProbeTable } from './table-data.js'

/** One command for each run behind the columns. It names a strategy where one is in focus, or is all there is. */
export function explainCommands(
  { program, isComparison }: ProbeTable,
  { session, id }: Entry,
  columns: readonly Column[],
  focus?: Column,
): string[] {
  const commands = (focus ? [focus] : columns).flatMap(({ source }) => {
    if (!source) return []
    const flags = [...(focus || isComparison ? ['--strategy', source.strategy] : []), '--window', source.window]
    const operands = [located(source.dir), session, id]
    const words = operands.some((word) => word.startsWith('-'))
      ? [...flags, '--', ...operands]
      : [...operands, ...flags]
    return [...program, 'explain', ...words].map(shellWord).join(' ')
  })
  return unique(commands)
}

/** A page on disk knows where it lies, so its command runs from any folder, also after the run was moved. */
function located(dir: string): string {
  if (location.protocol !== 'file:') return dir
  const { pathname } = new URL(`${dir.split('/').map(encodeURIComponent).join('/')}/`, location.href)
  return decodeURIComponent(pathname)
    .replace(/^\/(?=[a-z]:)/i, '')
    .replace(/(?<=.)\/$/, '')
}
