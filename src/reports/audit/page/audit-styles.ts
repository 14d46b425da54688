/** Beside the styles that every page has. */
export const AUDIT_STYLES = `
html { scroll-padding-top: 3rem }
header + section { margin-top: 1.75rem }
article { border-top: 1px solid var(--rule); margin-top: 1.5rem }
article summary { color: var(--ink); overflow-wrap: anywhere }
article pre { max-height: 70vh }
.cards { list-style: none; margin: 0; padding: 0 }
.card { margin: .75rem 0; padding: .5rem .9rem; background: var(--panel); border-left: 4px solid var(--rule); border-radius: 0 6px 6px 0 }
.card.lost { border-left-color: var(--bad) }
.card.unclear { border-left: 4px dotted var(--soft) }
.card.event { border-left: 4px double var(--ink) }
.card:target { outline: 2px solid var(--accent) }
.card dl { grid-template-columns: 7.5rem minmax(0, 1fr); gap: .1rem .5rem; margin: .35rem 0 .1rem; font-size: .8125rem }
.origin { color: var(--soft); font-size: .8125rem }
.card .origin a:first-child { font-weight: 600 }
blockquote { margin: .25rem 0 .4rem; white-space: pre-line; overflow-wrap: anywhere }
blockquote b { color: var(--ink); font-weight: 600 }
.trail { display: flex; flex-wrap: wrap; gap: .3rem }
.tally { align-items: center; margin-bottom: .5rem } .tally .fate { font-size: .9375rem }
a.fate:hover { text-decoration: underline }
.timeline { padding: .25rem .5rem 0 3.75rem }
.timeline svg { display: block; width: 100%; overflow: visible }
.timeline a text { text-anchor: middle; font-weight: 700; fill: var(--ink) }
.timeline .lost text { fill: var(--bad) } .timeline .kept text { fill: var(--good); font-weight: 400 }
.timeline .cut line { stroke: var(--ink); stroke-width: 2 }
@media (max-width: 36rem) { .card dl { display: block } .card dt { margin-top: .25rem } }
`
