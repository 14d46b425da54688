import type { Ledger } from './ledger.js'
import { DEFAULT_ENCODING, type EstimatorOptions } from './tokens.js'
import type { WorkingTool, WorkingToolRegistry } from './working-set.js'

export interface ToolOptions extends EstimatorOptions {
  /** The tool definitions as the model is sent them. */
  renderTools?: (tools: readonly WorkingTool[]) => string
  /** Tools of a lower rank are shed first. */
  shedRank?: (name: string) => number
  protectedToolNames?: ReadonlySet<string>
}

/** The two steps of the pass that hide tools. They stand apart because a rendered list has no weight for each tool. */
export class VisibleTools {
  tokens: number
  private readonly all: readonly WorkingTool[]
  private visible: readonly WorkingTool[]
  private readonly ownTokens = new Map<WorkingTool, number>()

  constructor(
    private readonly registry: WorkingToolRegistry,
    private readonly options: ToolOptions,
  ) {
    this.all = registry.all()
    this.visible = this.all
    this.tokens = this.weigh()
  }

  keepShortlist(ledger: Ledger, shortlist: readonly string[]): void {
    this.traced(ledger, 'tools', () => this.keep(ledger, ({ name }) => shortlist.includes(name)))
  }

  shed(ledger: Ledger, shortlist: readonly string[]): void {
    const { shedRank = () => 0, protectedToolNames } = this.options
    const protection = (name: string): number => Number(protectedToolNames?.has(name) ?? false)
    this.traced(ledger, 'tools-shed', () => {
      for (const name of shortlist.toSorted((a, b) => protection(a) - protection(b) || shedRank(a) - shedRank(b))) {
        if (ledger.over) this.keep(ledger, (tool) => tool.name !== name)
      }
    })
  }

  private traced(ledger: Ledger, bucket: string, change: () => void): void {
    const before = { beforeTokens: this.tokens, beforeCount: this.visible.length }
    change()
    ledger.buckets.push({ bucket, ...before, afterTokens: this.tokens, afterCount: this.visible.length })
  }

  private keep(ledger: Ledger, stays: (tool: WorkingTool) => boolean): void {
    this.visible = this.visible.filter(stays)
    this.registry.setHidden(...this.all.filter((tool) => !this.visible.includes(tool)).map(({ name }) => name))
    const tokens = this.weigh()
    ledger.total += tokens - this.tokens
    this.tokens = tokens
  }

  private weigh(): number {
    const { estimateTokens, encoding = DEFAULT_ENCODING, renderTools } = this.options
    if (this.visible.length === 0) return 0
    if (renderTools) return estimateTokens(renderTools(this.visible), encoding)
    return this.visible.reduce((total, tool) => {
      const tokens = this.ownTokens.get(tool) ?? estimateTokens(`${tool.name}: ${tool.description ?? ''}`, encoding)
      this.ownTokens.set(tool, tokens)
      return total + tokens
    }, 0)
  }
}
