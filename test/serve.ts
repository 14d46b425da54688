import { onTestFinished, vi } from 'vitest'
import { startServer } from './loopback-server.js'
import { lockerReplies } from './sessions.js'

/** A loopback server that lasts for one test, with this process's variables pointing at it and at nothing else. */
export async function serve(options = {}) {
  const server = await startServer({ reply: lockerReplies, ...options })
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(server.env)])) {
    if (/^(ANTHROPIC|OPENAI)_/.test(name)) vi.stubEnv(name, server.env[name])
  }
  onTestFinished(async () => {
    vi.unstubAllEnvs()
    await server.close()
  })
  return server
}
