export type EstimateTokensFn = (text: string, encoding: string, ctx?: unknown) => number

export const DEFAULT_ENCODING = 'cl100k_base'

export interface EstimatorOptions {
  estimateTokens: EstimateTokensFn
  encoding?: string
}
