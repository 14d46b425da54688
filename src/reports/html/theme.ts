import { colourRules } from './looks.js'

/** The colours, and all that a chart needs to stand alone. */
export const THEME = `
:root { color-scheme: light dark; --page: #fff; --panel: #f6f7f9; --ink: #1b2028; --soft: #59626f; --rule: #dfe3e8;
  --accent: #1d5fd6; --good: #046c4e; --bad: #b42318; --mark: #fde68a }
${colourRules('light')}
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --panel: #161c25; --ink: #e6eaf0; --soft: #9aa4b2; --rule: #2b333f;
    --accent: #6cb0ff; --good: #4fd6a0; --bad: #ff9288; --mark: #6b5410 }
  ${colourRules('dark')}
}
svg text { font: 12px system-ui, -apple-system, "Segoe UI", Helvetica, Arial, sans-serif; fill: var(--soft) }
svg .label { fill: currentColor; font-weight: 600; paint-order: stroke; stroke: var(--page); stroke-width: 3px }
.rule { stroke: var(--rule); fill: none }
.line { stroke: currentColor; stroke-width: 2; stroke-linejoin: round; fill: none }
.whisker { stroke: currentColor; stroke-width: 1.25; fill: none; opacity: .65 }
.leader { stroke: currentColor; stroke-dasharray: 1 2; fill: none }
.marker { fill: currentColor; stroke: var(--page); stroke-width: 2; paint-order: stroke }
.faint { opacity: .3 }
`
