export interface Secret {
  rule: string
  text: string
}

/** Usual keys for which the preset has no rule, or one that misses them as tools print them. */
const FURTHER_RULES: Record<string, RegExp> = {
  'api-key':
    /(?<![\w-])(?:sk-(?=[\w-]{0,200}\d)(?:(?:ant|proj|or)-[\w-]{32,}|[A-Za-z\d]{32,})|(?:gsk_|xai-|hf_)[A-Za-z\d]{34,})/g,
  google: /\bAIza[\w-]{35}/g,
  stripe: /\b[sr]k_live_[A-Za-z\d]{20,}/g,
  gitlab: /\bglpat-[\w-]{20,}/g,
  jwt: /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/g,
  aws: /(?<=secret_?access_?key["']?\s{0,4}[:= ]\s{0,4}["']?)[A-Za-z\d/+]{40}(?![A-Za-z\d/+])/gi,
  // A file that an agent has read has a number before each line.
  privatekey:
    /-----BEGIN [A-Z ]{0,12}PRIVATE KEY-----[\w\s+/=\\→|:,-]{100,10000}?-----END [A-Z ]{0,12}PRIVATE KEY-----/g,
}
const PASSWORD_IN_URL = /:\/\/[^:/\s]+:([^@\s]{8,})@/

/** The distinct secrets in a text, longest first. */
export async function scanText(content: string): Promise<Secret[]> {
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ])
  // A comment in a file that the agent happened to read must not switch the scan off.
  const scanners = rules.filter(({ meta }) => !meta.id.endsWith('filter-comments'))
  const { messages } = await lintSource({
    source: { content, filePath: 'session.txt', ext: '.txt', contentType: 'text' },
    options: {
      noPhysicFilePath: true,
      config: { rules: scanners.map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })) },
    },
  })

  const found = new Map<string, string>()
  for (const { ruleId, messageId, range, data } of messages) {
    // An account's number is no secret, and the range given for a secret key starts at its label.
    if (messageId === 'AWSAccountID') continue
    const text = messageId === 'AWSSecretAccessKey' ? String(Object.values(data ?? {})[0]) : content.slice(...range)
    const rule = ruleId.replace('@secretlint/secretlint-rule-', '')
    found.set(text, rule)
    // The password may also stand by itself somewhere. A plain word is left, or it would vanish from all prose.
    const password = PASSWORD_IN_URL.exec(text)?.[1]
    if (password && /[^a-z]/.test(password)) found.set(password, rule)
  }
  for (const [rule, pattern] of Object.entries(FURTHER_RULES)) {
    for (const [text] of content.matchAll(pattern)) if (!found.has(text)) found.set(text, rule)
  }
  return [...found].map(([text, rule]) => ({ rule, text })).sort((a, b) => b.text.length - a.text.length)
}
