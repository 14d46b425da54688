import type { Command } from 'commander'
import { auditCommand } from './audit.js'
import { benchCommand } from './bench.js'
import { compareCommand } from './compare.js'
import { explainCommand } from './explain.js'
import { importCommand, probesCommand } from './export.js'
import { gateCommand } from './gate.js'
import { reportCommand } from './report.js'
import { reproduceCommand } from './reproduce.js'
import { restoreCommand } from './restore.js'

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
