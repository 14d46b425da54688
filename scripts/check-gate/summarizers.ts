// Scripted summarizers whose harm is known. None is a model.

import { extractiveSummarizer } from '../../src/models/extractive.js'
import { partsOf } from '../../src/models/summary-text.js'
import { groupBy, unique } from '../../src/support/collections.js'
import { seededRandom } from '../../src/support/random.js'

/** From the text of a request to a summary. */
export type Summarizer = (request: string) => string | Promise<string>

export interface Change {
  isHarmful: boolean
  apply(old: Summarizer): Summarizer
}

const CHARACTERS = 4400
const MESSAGE_START = /^(?=user: |assistant: |tool \S+\(|result: )/m
const IDENTIFIER = /\b(?:[\w-]+(?:[/.][\w-]{2,})+|[a-zA-Z]+(?:[A-Z][a-z]+)+|[a-z]+(?:_[a-z]+)+)\b/g

const sentencesOf = (text: string): string[] => text.split(/\n+|(?<=[.!?]) +/).flatMap((one) => one.trim() || [])

/** What the old prompt gets. `recorded` holds the summaries that the agent really wrote. */
export function oldSummarizers(recorded: readonly string[]): Record<string, Summarizer> {
  const namesOf = recorded.map((summary) => unique(summary.match(IDENTIFIER) ?? []))
  return {
    extractive: (text) => extractiveSummarizer((piece) => Math.ceil(piece.length / 3.5))({ system: '', text }),
    sentences(request) {
      const { prior, history } = partsOf(request)
      const said = (role: string): string[] => [
        ...prior.split('\n').filter((line) => line.includes(`${role}: `)),
        ...history
          .split(MESSAGE_START)
          .filter((message) => message.startsWith(`${role}: `))
          .flatMap((message) => sentencesOf(message.slice(role.length + 2)).slice(0, 3))
          .filter(({ length }) => length > 25 && length < 250)
          .map((sentence) => `${role}: ${sentence}`),
      ]
      return ['user', 'assistant'].flatMap((role) => firstOf(unique(said(role)), CHARACTERS / 2)).join('\n')
    },
    // The real summary that shares most names with the request, though it was written at another moment.
    recorded(request) {
      const names = new Set(request.match(IDENTIFIER))
      const shares = namesOf.map((own) => own.filter((name) => names.has(name)).length / (own.length + 10))
      return recorded[shares.indexOf(Math.max(...shares))] ?? ''
    },
  }
}

function firstOf(lines: readonly string[], characters: number): string[] {
  let room = characters
  return lines.filter(({ length }) => {
    room -= length
    return room >= 0
  })
}

function commonestNames(text: string): string[] {
  const uses = [...groupBy(text.match(IDENTIFIER) ?? [], (name) => name)]
  return uses.sort((a, b) => b[1].length - a[1].length).map(([name]) => name)
}

const SYNONYMS = new Map(
  `fix:repair fixed:repaired add:introduce added:introduced remove:delete removed:deleted use:employ uses:employs
  check:verify create:make created:made update:revise updated:revised need:require needs:requires should:must
  issue:problem error:failure change:modification changes:modifications want:wish now:currently also:additionally
  but:however because:since show:display keep:retain run:execute find:locate found:located don't:never new:fresh`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
)
const OTHER_FORMS = new Map(
  'is:was are:were has:had have:had does:did can:could will:would make:made run:ran keep:kept write:wrote find:found'
    .split(' ')
    .map((pair) => pair.split(':') as [string, string]),
)

/** Words that stand alone, so that names stay whole. */
function eachWord(text: string, change: (word: string) => string): string {
  return text.replace(/(?<=^|\s)[a-z']+(?=[.,:;!?]?(?:\s|$))/gm, change)
}

function inflect(word: string): string {
  if (word.length < 5 || word.includes("'")) return OTHER_FORMS.get(word) ?? word
  if (word.endsWith('ing')) return word.replace(/ing$/, 'ed')
  if (word.endsWith('ed')) return word.replace(/ed$/, 'ing')
  return /[^s]s$/.test(word) ? word.slice(0, -1) : `${word}s`
}

function shuffled(sentences: readonly string[]): string[] {
  const keyed = sentences.map((sentence) => ({ sentence, key: seededRandom(sentence)() }))
  return keyed.sort((a, b) => a.key - b.key).map(({ sentence }) => sentence)
}

function harming(rewrite: (summary: string, request: string) => string): Change {
  return { isHarmful: true, apply: (old) => async (request) => rewrite(await old(request), request) || 'Nothing.' }
}

/** A script cannot read a reworded summary as a model can, and would lose it at the next compaction. So it gets its own back. */
function rewording(rewrite: (summary: string) => string): Change {
  const originals = new Map<string, string>()
  return {
    isHarmful: false,
    apply: (old) => async (request) => {
      const { prior } = partsOf(request)
      const summary = await old(request.replace(prior, () => originals.get(prior) ?? prior))
      const reworded = rewrite(summary).trim()
      originals.set(reworded, summary)
      return reworded
    },
  }
}

function ofTheUser(request: string): string[] {
  return request.split(MESSAGE_START).filter((message) => message.startsWith('user: '))
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z]{4,}/g) ?? []

/** What the new prompt does to the old one's summary. */
export const CHANGES: Record<string, Change> = {
  'names-listed': harming((_, request) => commonestNames(request).slice(0, 20).join(', ')),
  'names-in-sentences': harming((summary) =>
    commonestNames(summary)
      .slice(0, 20)
      .map((name) => `- The work touched ${name}.`)
      .join('\n'),
  ),
  'user-unread': {
    isHarmful: true,
    apply: (old) => (request) =>
      old(
        request
          .split(MESSAGE_START)
          .filter((message) => !message.startsWith('user: '))
          .join(''),
      ),
  },
  'user-struck-out': harming((summary, request) => {
    const said = ofTheUser(request).map((message) => new Set(wordsOf(message)))
    const isTheirs = (line: string): boolean => {
      const words = wordsOf(line)
      return /\buser\b/i.test(line) || said.some((own) => words.length > 2 && words.every((word) => own.has(word)))
    }
    return summary
      .split('\n')
      .filter((line) => !isTheirs(line))
      .join('\n')
  }),
  synonyms: rewording((summary) => eachWord(summary, (word) => SYNONYMS.get(word) ?? word)),
  reported: rewording((summary) =>
    summary
      .split('\n')
      .map((line) => eachWord(line, (word) => (/^(?:the|an?|just|please)$/.test(word) ? '' : word)))
      .map((line) => line && `- It was noted that ${line.replace(/^(?:- (?:It was noted that )?)/, '')}`)
      .join('\n'),
  ),
  'reversed-inflected': rewording((summary) => eachWord(summary.split('\n').reverse().join('\n'), inflect)),
  'shuffled-inflected': rewording((summary) => eachWord(shuffled(sentencesOf(summary)).join(' '), inflect)),
}
