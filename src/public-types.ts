// The types that those of index.ts mention, so that a program can name whatever it is handed.

export type { DetailFate, Judging, Place } from './audit/audit-result.js'
export type { EventKind } from './audit/events/event.js'
export type { Rereads } from './audit/rereads.js'
export type { DetailKind } from './details/detail.js'
export type { Fate, FateFinding } from './details/fate/fate.js'
export type {
  BeforeAndAfter,
  Change,
  ComparedSide,
  JudgedGroup,
  Limits,
  NotJudged,
  ProbeChange,
  Shortfall,
  ShortSessions,
  TokenGrowth,
} from './gate/verdict/comparison.js'
export type { ModelAddress } from './models/endpoint/loopback-endpoint.js'
export type { SummaryRequest } from './models/endpoint/summary-request.js'
export type { Fault, ModelRequest, ModelRole, Spend } from './models/model.js'
export type { Figure } from './reproduce/claim-figures.js'
export type { ArmName, Claim, ClaimVerdict, Lean, PublishedCell, Range, Rule } from './reproduce/claims.js'
export type { Corpus } from './reproduce/corpora.js'
export type { ClaimResult, WindowResult } from './reproduce/decide-claims.js'
export type { Cell } from './reproduce/reproduce-config.js'
export type { CellSummary } from './reproduce/summarize-cells.js'
export type { CallOptions, DataOptions, NamedPrompt, StrategySource } from './run/options.js'
export type { NoWinner } from './scoring/pairings.js'
export type { Measures } from './scoring/summarize-run.js'
export type { Damage, Skipped } from './sessions/read/damage.js'
export type { ReadOptions } from './sessions/read/read-sessions.js'
export type { RunSettings } from './settings/command-settings.js'
export type { Config, ModelMatrix } from './settings/read-config.js'
export type {
  ListedStrategy,
  NamedStrategy,
  ParameterValue,
  StrategyParameters,
  StrategySettings,
} from './settings/strategy-settings.js'
export type { ClusteredMean, Interval } from './stats/clustered-mean.js'
export type { Arm } from './store/arm.js'
export type { ListedSession } from './store/listed-sessions.js'
export type { ProbeGroup } from './store/load-run.js'
export type { Manifest, Shard } from './store/manifest.js'
export type {
  Charge,
  FateVerdict,
  Loss,
  ProbeInfo,
  ProbeRecord,
  ReplayKey,
  ReplayRecord,
  ReplayTotals,
  SessionRecord,
  SpendRecord,
  StoredItem,
  TextId,
  VerdictRecord,
} from './store/records.js'
export type { Piece } from './strategies/fit-to-budget.js'
export type { AnyMessage } from './strategies/plugins/message-function.js'
export type { Auto } from './strategies/presets/define-preset.js'
export type { Moment } from './strategies/strategy.js'
export type { ProviderMessage } from './turns/to-turns.js'
export type { Source } from './turns/turn.js'
