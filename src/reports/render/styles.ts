import { colourRules } from './series.js'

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

export const SHADES = 10

const shades = Array.from(
  { length: SHADES + 1 },
  (_, step) => `.shade${step}{background:color-mix(in srgb,var(--accent) ${step * 3.5}%,transparent)}`,
)

export const STYLES = `${THEME}${shades.join('')}
* { box-sizing: border-box }
[hidden] { display: none !important }
/* Padding on the page itself would scroll it whenever the sticky bar took the focus. */
main *:not(.views *) { scroll-margin-top: 4.5rem }
body { margin: 0; background: var(--page); color: var(--ink); font: 15px/1.5 system-ui, -apple-system, "Segoe UI", sans-serif }
main { max-width: 76rem; margin: auto; padding: 1rem 1.5rem 4rem }
h1 { font-size: 1.4rem; line-height: 1.25; letter-spacing: -.01em; margin: .6rem 0 }
h2 { font-size: 1.15rem; margin: 0 }
h3 { font-size: .95rem; margin: 1rem 0 .35rem }
h1, h2, h3, p, li, dd { overflow-wrap: anywhere }
p { margin: .25rem 0 }
a { color: var(--accent) }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; margin-top: .75rem; font-size: .875rem }
h2 a, h3 a { color: inherit; text-decoration: none } h2 a:hover, h3 a:hover { text-decoration: underline }
.fate { padding: 0 .5rem; border: 1px solid; border-radius: 1rem; font-size: .8125rem; white-space: nowrap }
.fate.lost { background: var(--bad); border-color: var(--bad); color: var(--page); font-weight: 600 }
.fate.unclear { color: var(--ink); border-style: dashed }
.fate.kept { color: var(--good) }
section { margin-top: 2.75rem; min-width: 0 } section section { margin-top: 1.5rem }
article { border-top: 1px solid var(--rule); margin-top: 1rem; padding: .4rem 0 .25rem }
[data-choice] { display: contents }
small, .soft, .caption, .footnote { color: var(--soft) }
small { font-size: .75rem; font-weight: 400 }
.caption { font-size: .875rem; margin-bottom: .9rem }
.footnote { font-size: .8rem; margin-top: .5rem }
.good { color: var(--good) } .bad { color: var(--bad) }
.notes { background: var(--panel); border-radius: 8px; padding: .55rem 1rem; margin: .6rem 0; font-size: .8125rem; line-height: 1.4 }
.notes h2 { font-size: inherit }
.notes ul { margin: .1rem 0 0; padding-left: 1.1rem }
.beside { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(28rem, 100%), 1fr)); gap: 0 2.5rem }
.beside:has(> :nth-child(3):last-child):not(dialog *) { grid-template-columns: repeat(auto-fit, minmax(min(16rem, 100%), 1fr)); gap: 0 1rem }
.beside > * { min-width: 0 }
td > span:has(+ svg) { display: inline-block; vertical-align: middle }
.chart { width: 100%; max-width: 34rem; height: auto; overflow: visible }
.narrow { display: none }
.key { width: 14px; height: 14px; margin-right: .4rem; vertical-align: -2px; fill: currentColor }
.name, .interval { white-space: nowrap }
.scroll { overflow-x: auto; background: linear-gradient(var(--page) 0 0) right / 1.5rem 100% no-repeat local,
  linear-gradient(to left, #8886, transparent) right / 1rem 100% no-repeat scroll }
.scroll + .scroll { margin-top: 1.25rem }
table { border-collapse: collapse; width: 100%; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .42rem .6rem; text-align: right; border-bottom: 1px solid var(--rule); white-space: nowrap }
th { font-weight: 600 }
thead th { vertical-align: bottom; font-size: .8rem; border-color: var(--soft) }
th:first-child { text-align: left; padding-left: 0 } .words { text-align: left } td.words { white-space: normal }
th small { display: block }
td small { color: inherit; opacity: .8 }
.matrix tbody th { white-space: normal; overflow-wrap: anywhere; min-width: 7rem }
.matrix tbody th:has(small) { min-width: 12rem }
.matrix td { width: 7.5rem } .matrix td small { display: block }
code { white-space: nowrap; font-size: .95em }
.range { width: 7rem; height: 14px; overflow: visible; vertical-align: -2px; margin-left: .75rem }
.bar { width: 3.5rem; height: 10px; fill: var(--accent); margin-left: .5rem }
.strip { display: grid; grid-template-columns: 14rem 1fr; gap: 0 1rem; align-items: start; margin-top: .9rem; font-size: .875rem }
.strip small { display: block }
.strip > svg { width: 100%; height: 52px; overflow: visible }
.strip path { vector-effect: non-scaling-stroke; stroke-width: 1.5 }
.strip > .turns { height: 18px; grid-column: -2 }
.area { fill: currentColor; opacity: .14 }
.ticks { stroke: var(--ink) }
details { margin-top: .5rem } summary { cursor: pointer; color: var(--soft); font-size: .875rem }
.views { position: sticky; top: 0; z-index: 2; background: var(--page); border-bottom: 1px solid var(--rule); padding: .6rem 0 }
section + [data-choice] > .views { margin-top: 1.5rem }
.overview th, .overview td { padding-block: .2rem }
.overview :is(th, td):nth-child(2) { width: 100%; min-width: 14rem }
.overview td:nth-child(2) { color: var(--soft); font-size: .8rem; line-height: 1.25; overflow-wrap: anywhere }
.controls { display: flex; flex-wrap: wrap; gap: .5rem 1rem; align-items: center; font-size: .875rem }
.views.controls { flex-wrap: nowrap; overflow-x: auto; white-space: nowrap }
#filters + * { margin-top: .75rem }
.controls label { max-width: 100%; flex: none }
button, select, input { font: inherit; color: inherit; accent-color: var(--accent) }
button, select, [type=search] { background: var(--page); border: 1px solid var(--soft); border-radius: 6px; padding: .3rem .6rem; max-width: 100% }
#filters { align-items: end } #filters > div { max-width: 100% }
#filters label { display: block; font-size: .75rem; color: var(--soft) }
#filters select, #filters input { height: 2.1rem } #filters select { max-width: min(13rem, 100%) }
.search { flex: 1 1 14rem } .search input { width: 100% }
button { cursor: pointer } button:disabled { opacity: .4; cursor: default }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
#grid th, #grid td { text-align: left; vertical-align: top; font-size: .8rem }
#grid tbody th { white-space: normal; min-width: 13rem; font-weight: 400; overflow-wrap: anywhere }
#grid th:first-child { position: sticky; left: 0; background: var(--page) }
#grid td { white-space: normal; min-width: 5.5rem }
.values { display: block; white-space: nowrap }
#grid thead .name { white-space: normal }
#grid .outcome > span { display: block; width: fit-content } #grid .fate { font-size: .75rem }
#grid tbody tr { cursor: pointer } #grid tbody tr:hover > * { background: var(--panel) }
#grid button { border: 0; padding: 0; background: none; text-align: left; color: var(--accent); font-size: .875rem }
.pager { margin-top: .75rem; justify-content: end }
dialog { width: min(70rem, 100vw - 1.5rem); max-width: none; max-height: 92dvh; padding: 0; overflow: hidden; border: 1px solid var(--rule); border-radius: 10px; background: var(--page); color: inherit }
dialog[open] { display: flex; flex-direction: column }
dialog::backdrop { background: #000a }
html:has(dialog[open]) { overflow: hidden }
.head { display: flex; gap: .5rem; align-items: start; padding: .9rem 1.5rem; border-bottom: 1px solid var(--rule) }
.head > div { flex: 1; min-width: 0 } .head h2 { max-height: 4.5em; overflow-y: auto } .head > div + button { order: 1 }
.head button, .command button { flex: none; font-size: .875rem }
.detail { overflow-y: auto; padding: .5rem 1.5rem }
.outcomes { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; margin: 0 0 .6rem; padding: 0; list-style: none; font-size: .8rem }
.detail > .caption { margin-bottom: .5rem } .detail > figure pre { max-height: 8.8rem }
figure { margin: .35rem 0 0 } figcaption { font-size: .75rem; color: var(--soft) }
.result { font-size: .875rem } .result h3 { margin-top: .5rem }
pre { position: relative; background: var(--panel); border-radius: 6px; padding: .65rem .8rem; margin: .25rem 0 .5rem; max-height: 18rem; overflow: auto;
  white-space: pre-wrap; overflow-wrap: anywhere; font: .8rem/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace }
.command { display: flex; flex-wrap: wrap; gap: .5rem; align-items: center; margin-bottom: .5rem }
.command code { flex: 1 1 18rem; padding: .5rem .8rem; border-radius: 6px; background: var(--panel); font-size: .8rem; white-space: pre-wrap; overflow-wrap: anywhere; user-select: all }
mark { background: var(--mark); color: inherit; font-weight: 700 }
dl { display: grid; grid-template-columns: auto 1fr; gap: .2rem 1.25rem; margin: .5rem 0; font-size: .875rem; line-height: 1.4 }
dt { color: var(--soft); font-weight: 600 } dd, dd p { margin: 0 }
@media (max-width: 36rem) {
  main { padding: 1.5rem 1rem 3rem } h1 { font-size: 1.25rem }
  .head, .detail { padding-inline: 1rem } .head { flex-wrap: wrap; justify-content: end } .head > div { flex-basis: 100% } .head h2 { font-size: 1rem }
  .wide, th .wide, .range { display: none } .narrow { display: block; margin-bottom: 1rem }
  dl { display: block } dt { margin-top: .6rem } dd p + p { margin-top: .3rem }
  .matrix tbody th:has(small) { min-width: 7rem }
  .strip { grid-template-columns: 1fr; gap: .3rem } .bar { width: 1.5rem }
  th, td { padding-inline: .4rem } #filters > div { flex: 1 1 40% } #filters select { width: 100%; max-width: 100% } #filters > .search { flex-basis: 100% }
  table:not(#grid) th:first-child { position: sticky; left: 0; background: var(--page); white-space: normal }
  td small { display: block } .views.controls { gap: .5rem }
  #grid thead, .overview thead { display: none }
  #grid tr, .overview tr { display: grid; grid-template-columns: repeat(3, minmax(0, 1fr)); padding: .4rem 0; border-bottom: 1px solid var(--rule) }
  #grid tbody tr > *, .overview tbody tr > * { min-width: 0; padding: .15rem .4rem .15rem 0; border: 0; text-align: left; overflow-wrap: anywhere }
  #grid th, .overview :is(th, td):nth-child(-n + 2) { grid-column: 1 / -1 }
  td[data-column]::before { content: attr(data-column); display: block; font-size: .7rem; line-height: 1.2; color: var(--soft); white-space: normal }
}
`
