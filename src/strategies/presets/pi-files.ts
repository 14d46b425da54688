import { openai } from '../../messages/openai.js'
import { fieldsOf, stringOf } from '../../sessions/formats/parts/fields.js'
import type { ChatMessage } from './chat.js'

/** The files that these messages read and changed, added to the lists of an earlier summary. No model writes them. */
export function fileLists(messages: readonly ChatMessage[], earlier = ''): string {
  const [read, modified] = [listed('read-files', earlier), listed('modified-files', earlier)]
  for (const { name, args } of messages.flatMap((message) => openai.partsOf(message).calls)) {
    // Another agent's `Read` of a `file_path` would have been pi's `read` of a `path`.
    const path = stringOf(fieldsOf(args).path ?? fieldsOf(args).file_path)
    if (path && /^read$/i.test(name)) read.add(path)
    if (path && /^(write|edit)$/i.test(name)) modified.add(path)
  }
  for (const path of modified) read.delete(path)
  return list('read-files', read) + list('modified-files', modified)
}

function list(tag: string, paths: ReadonlySet<string>): string {
  return paths.size > 0 ? `\n<${tag}>\n${[...paths].sort().join('\n')}\n</${tag}>` : ''
}

function listed(tag: string, text: string): Set<string> {
  return new Set(new RegExp(`<${tag}>\n(.*?)\n</${tag}>`, 's').exec(text)?.[1]?.split('\n'))
}
