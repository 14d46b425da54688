import type { Format } from '../format.js'
import { claudeCode } from './claude-code.js'

/** In the order in which they are tried. */
export const TRANSCRIPT_FORMATS: readonly Format[] = [claudeCode]
