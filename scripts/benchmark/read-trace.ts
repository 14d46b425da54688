// Run as a program: reads the trace at the given path, or with `parse` only parses its lines.
import { createReadStream } from 'node:fs'
import { createInterface } from 'node:readline'

const [file = '', mode] = process.argv.slice(2)
if (mode === 'parse') {
  for await (const line of createInterface({ input: createReadStream(file, { highWaterMark: 2 ** 20 }) }))
    JSON.parse(line)
} else {
  const { readSessions } = await import('../../src/sessions/read/read-sessions.js')
  for await (const _ of readSessions([file], {
    warn: (message) => {
      throw new Error(message)
    },
  }));
}
