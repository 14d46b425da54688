import type { Command } from 'commander'
import { auditCommand } from './audit.js'
import { benchCommand } from './bench.js'
import { compareCommand } from './compare.js'
import { importCommand, probesCommand } from './export.js'
import { gateCommand } from './gate.js'
import { reproduceCommand } from './reproduce.js'
import { restoreCommand } from './restore.js'
import { explainCommand, reportCommand } from './stored-runs.js'

// Each command loads the library only when it runs, so that `--help` stays quick.

/** In the order of `--help`. */
export const COMMANDS: readonly (() => Command)[] = [
  benchCommand,
  auditCommand,
  restoreCommand,
  gateCommand,
  compareCommand,
  reproduceCommand,
  importCommand,
  probesCommand,
  explainCommand,
  reportCommand,
]
