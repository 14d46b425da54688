import { matchesOf } from '../../text/matches.js'
import { endingIn, type Secret } from './secret.js'
import { isDummy } from './values.js'

/** Tokens known by their shape, which secretlint lacks or knows in part. Every length has a limit, which keeps the search linear. */
const SHAPES: Record<string, RegExp> = {
  age: /AGE-SECRET-KEY-1[A-Z\d]{58}/,
  'api-key': /sk-(?=[\w-]{0,200}\d)(?:[a-z]{2,8}-[\w-]{32,400}|[A-Za-z\d]{32,400})/,
  atlassian: /AT[AC]TT3[\w=-]{100,400}/,
  bedrock: /(?:ABSK|bedrock-api-key-)[A-Za-z\d+/]{30,4000}={0,2}/,
  'chat-webhook':
    /https:\/\/(?:hooks\.slack\.com\/[a-z]{5,9}|discord(?:app)?\.com\/api\/webhooks)\/\w{2,41}\/[\w/-]{4,200}/,
  cloud:
    /(?:do[opr]_v1_|dapi|sbp_|nf[pcoub]_|dp\.(?:pt|st|sa|ct)\.(?:\w{2,35}\.)?)(?=[A-Za-z]{0,30}\d)[A-Za-z\d]{32,200}/,
  github: /gh[pousr]_\w{1,400}(?:\.[\w-]{10,4000}){2}|gh[pousr]_\w{36,400}|github_pat_\w{60,400}/,
  gitlab: /gl(?:pat|ptt|rt|dt|cbt|oas|soat|agent)-[\w-]{20,400}(?:\.\w{2}\.\w{7,12})?/,
  google:
    /AIza[\w-]{35}|GOCSPX-[\w-]{24,80}|(?:AQ\.(?![a-z_]{20})|ya29\.(?:[a-z]\.)?|1\/\/0(?=[\w-]{0,40}[A-Z]))[\w-]{20,4000}(?:\.[\w-]{20,4000}){0,4}/,
  jwt: /(?<!eyJ[\w-]{0,40})eyJ[\w-]{10,2000}\.eyJ[\w-]{10,20000}\.[\w-]{20,2000}/,
  'model-provider': /(?:gsk_|xai-|hf_|r8_|pplx-|csk-|sk_)[A-Za-z\d]{34,400}|(?:nvapi-|lsv2_|pcsk_|tvly-)[\w-]{32,400}/,
  notion: /(?:ntn|secret)_(?=[A-Za-z]{0,40}\d)[A-Za-z\d]{43,80}/,
  pypi: /pypi-(?:AgE|(?=[\w-]{0,40}[A-Z]))[\w-]{30,2000}/,
  registry: /(?:dckr_[po]at_|rubygems_)(?![a-z_-]{24})[\w-]{24,200}/,
  slack: /(?:xox[ces]|xoxe\.xox[bp])-[A-Za-z\d]{1,80}(?:-[A-Za-z\d]{1,200}){1,8}/,
  stripe: /(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{20,400}/,
  telegram: /(?:bot)?\d{8,10}:AA[\w-]{33}/,
  tooling: /(?:sntry[su]_|glsa_|glc_|PMAK-|figd_|tskey-|sb_secret_|hv[sb]\.)(?=[\w-]{0,60}\d)[\w+/=-]{30,1000}/,
}

/** Stored hashes of redacted sessions rest on these being masked even as a manual's example. */
const ALWAYS_MASKED = /^(?:sk-(?:ant|proj|or)-|gsk_|xai-|hf_|AIza|[sr]k_live_|glpat-)/

const WORD_START = /(?<![A-Za-z\d])/
const SHAPE_LIST = Object.entries(SHAPES)
// One pass over the text. The shapes have no groups of their own, so a group's number tells the rule.
const ANY_TOKEN = new RegExp(
  `${WORD_START.source}(?:${SHAPE_LIST.map(([, { source }]) => `(${source})`).join('|')})`,
  'g',
)

export function* tokens(text: string): Generator<Secret> {
  for (const match of matchesOf(text, ANY_TOKEN)) {
    const [token, ...groups] = match
    const [rule = 'token'] = SHAPE_LIST[groups.indexOf(token)] ?? []
    if (!isDummy(token) || ALWAYS_MASKED.test(token)) yield endingIn(match, token, rule)
  }
}
