// A baseline is committed, so it may hold no text of a session. Yet it has to hold its mined probes, or it would
// stop gating when the miner changes. So they are encrypted, with the session itself as the key.
import { createCipheriv, createDecipheriv, createHash } from 'node:crypto'
import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Probe } from '../sessions/session.js'

const CIPHER = 'aes-256-gcm'
const IV_BYTES = 12
const TAG_BYTES = 16

const digest = (...parts: (string | Uint8Array)[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest()

/** From a session's JSON. The prefix keeps it apart from the hashes that are stored. */
export function sealingKey(json: string): Buffer {
  return digest('sealed probes\n', json)
}

/** The same probes always give the same text, so a baseline changes only where they do. */
export function sealProbes(probes: readonly Probe[], key: Uint8Array): string {
  const packed = deflateRawSync(JSON.stringify(probes))
  const iv = digest(key, packed).subarray(0, IV_BYTES)
  const cipher = createCipheriv(CIPHER, key, iv)
  return Buffer.concat([iv, cipher.update(packed), cipher.final(), cipher.getAuthTag()]).toString('base64')
}

/** Nothing where the key is another session's, or the text is damaged. */
export function unsealProbes(sealed: string, key: Uint8Array): Probe[] | undefined {
  const bytes = Buffer.from(sealed, 'base64')
  try {
    const cipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES)).setAuthTag(bytes.subarray(-TAG_BYTES))
    const packed = Buffer.concat([cipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), cipher.final()])
    return JSON.parse(inflateRawSync(packed).toString())
  } catch {
    return undefined
  }
}
