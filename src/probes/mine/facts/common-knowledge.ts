const USUAL_FILE =
  /^(?:readme|license|changelog|contributing|claude|agents|package(?:-lock)?|pnpm-lock|yarn|tsconfig|go|cargo|pyproject|requirements|setup|__init__|docker-compose|node|next|vue|react|d3|chart|express|three|mix|\w+\.config)\.\w+$/i
const USUAL_NAME =
  /^(?:(?:(?:Type|Java)Script|Git(?:Hub|Lab)|(?:Postgre|My)SQL|macOS|iOS|OpenAI|WebSocket|GraphQL)(?:-\w+)?|(?:add|remove)EventListener|NODE_\w+|[EO]_\w+|XDG_\w+|LC_\w+|GIT_\w+|GITHUB_\w+|NO_COLOR|\w+_API_KEY|DATABASE_URL|CURRENT_\w+|__\w+__|to(?:String|JSON)|use(?:State|Effect|Memo|Ref|Callback)|componentDid\w+|setUp\w*|tearDown\w*|(?:Unm|M)arshal\w+|node_modules|start_link|handle_(?:call|cast|info|event|params))$/
const USUAL_VALUE =
  /^(?:(?:19|20)\d\d|0[0-7]{3}|10+%?|0%|1024|2048|4096|65536|8080|3000|127\.0\.0\.1|0\.0\.0\.0|https?:\/\/(?:github\.com|localhost(?::3000)?)\/?|(?:sha|utf|iso|rfc|base|u?int|float|x|amd|arm|es)-?\d+\w*)$/i
const PLACEHOLDER =
  /redacted|^[_.](?:test|spec)\.|abc\d|123(?:4|\b)|def456|a1b2|xxx|\b(?:foo|bar|baz|dummy|fake|example|nonexistent)\b|path\/to|^(?:test|file)\d*[.-]|\/(?:test|file)\d*\.\w+$/i
// The harness's own bookkeeping, which no person ever has to recall.
const MACHINE_ID = /^(?:toolu|call|msg|req|resp)_|[\da-f]{8}-[\da-f]{4}-[\da-f]{4}-/i

/** Whether a model could come up with the value without any history, or nobody would miss it. */
export function isCommonKnowledge(value: string): boolean {
  const file = value.slice(value.lastIndexOf('/') + 1)
  return USUAL_FILE.test(file) || [USUAL_NAME, USUAL_VALUE, PLACEHOLDER, MACHINE_ID].some((usual) => usual.test(value))
}
