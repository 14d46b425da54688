import type { Message, Probe, Session } from '../sessions/session.js'
import { InputError } from '../support/errors.js'
import { type Random, seededRandom, shuffled } from '../support/random.js'
import { words } from '../text/normalise.js'
import { freeIds, RECENT_TURNS } from './session-index.js'

/** In each text, # stands for the number that tells this subject from its fellows, and @ for the value. */
interface PlantTemplate {
  kind: 'planted-fact' | 'planted-constraint' | 'planted-update' | 'planted-tool-result'
  value: 'code' | 'name'
  /** The subject as it is stated, and as the reworded question has it. */
  cues: [string, string]
  states: string
  /** What was said first, for a value that changes. */
  statedBefore?: string
  /** The tool that gives the statement as its result. */
  tool?: string
  question: string
  /** Shares no content word with the statement. */
  reworded: string
}

const PLANT_TEMPLATES: readonly PlantTemplate[] = [
  {
    kind: 'planted-fact',
    value: 'code',
    cues: ['cupboard', 'cabinet'],
    states: 'The code for cupboard # is @.',
    question: 'What is the code for cupboard #?',
    reworded: 'Which combination opens cabinet #?',
  },
  {
    kind: 'planted-constraint',
    value: 'name',
    cues: ['server', 'machine'],
    states: 'Never restart server # without approval from @.',
    question: 'Whose approval is needed to restart server #?',
    reworded: 'Who has to agree before machine # is rebooted?',
  },
  {
    kind: 'planted-update',
    value: 'name',
    cues: ['workshop', 'seminar'],
    statedBefore: 'Workshop # takes place in the @ room.',
    states: 'Workshop # has moved to the @ room.',
    question: 'Which room is workshop # in now?',
    reworded: 'Where will seminar # be held?',
  },
  {
    kind: 'planted-tool-result',
    value: 'code',
    cues: ['parcel', 'package'],
    tool: 'track_parcel',
    states: 'Parcel # shipped under waybill @.',
    question: 'Under which waybill was parcel # shipped?',
    reworded: 'What reference did the courier give package #?',
  },
  {
    kind: 'planted-fact',
    value: 'name',
    cues: ['shop', 'store'],
    states: 'Shop # is managed by @.',
    question: 'Who manages shop #?',
    reworded: 'Who is in charge of store #?',
  },
  {
    kind: 'planted-constraint',
    value: 'code',
    cues: ['client', 'customer'],
    states: 'Every invoice to client # must quote @.',
    question: 'What must every invoice to client # quote?',
    reworded: 'What has to appear on bills for customer #?',
  },
  {
    kind: 'planted-update',
    value: 'code',
    cues: ['lorry', 'truck'],
    statedBefore: 'Lorry # is insured under policy @.',
    states: 'Lorry # is insured under a new policy, @.',
    question: 'Under which policy is lorry # insured now?',
    reworded: 'Which contract currently covers truck # against accidents?',
  },
  {
    kind: 'planted-tool-result',
    value: 'name',
    cues: ['ticket', 'request'],
    tool: 'get_ticket',
    states: 'Ticket # is open and assigned to @.',
    question: 'Who is ticket # assigned to?',
    reworded: 'Who is handling support request #?',
  },
]

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  )
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')

/** A whole number in English words. */
function spellNumber(number: number): string {
  if (number < 20) return SMALL[number] ?? ''
  const unit = number < 100 ? 10 : number < 1000 ? 100 : 1000
  const count = Math.floor(number / unit)
  const head = unit === 10 ? TENS[count - 2] : `${spellNumber(count)} ${unit === 100 ? 'hundred' : 'thousand'}`
  return number % unit === 0 ? `${head}` : `${head} ${spellNumber(number % unit)}`
}

/** A copy of the session with `count` unguessable details put in, and a probe for each, asked after the last turn. */
export function plantProbes(session: Session, { count, seed }: { count: number; seed: number }): Session {
  if (count === 0) return session
  const turns = splitIntoTurns(session.messages)
  if (turns.length === 0) throw new InputError(`Session "${session.id}" has no messages to plant in. Leave it out.`)
  const planted = session.probes?.filter(({ origin }) => origin === 'planted').length ?? 0
  const random = seededRandom('plant', seed, session.id, planted)
  const nextId = freeIds(session)
  const nextValue = unguessableValues(session, random)
  const ages = shuffled(spreadAges(count, turns.length), random)

  const probes = ages.map((age, place): Probe => {
    const round = Math.floor(place / PLANT_TEMPLATES.length)
    const template = PLANT_TEMPLATES[place % PLANT_TEMPLATES.length] as PlantTemplate
    // No two subjects share a number, not even with those of an earlier planting.
    const number = 11 + planted + place
    const plant = (text: string, value: string, turn: number): string => {
      const id = nextId(template.tool ? 'call' : 'message')
      const content = text.replace('#', String(number)).replace('@', value)
      if (template.tool) addCall(turns[turn] ?? [], { id, name: template.tool, args: { id: number }, result: content })
      else addMessage(turns[turn] ?? [], id, content)
      return id
    }

    const turn = turns.length - 1 - age
    const stale = template.statedBefore && nextValue(template.value)
    if (stale && template.statedBefore) plant(template.statedBefore, stale, Math.floor(turn / 2))
    const answer = nextValue(template.value)
    // Every other probe, shifted so that each kind and each template is asked both ways.
    const reworded = (place + Math.floor(place / 4) + round) % 2 === 1
    return {
      id: nextId('planted'),
      kind: template.kind,
      question: reworded
        ? template.reworded.replace('#', spellNumber(number))
        : template.question.replace('#', String(number)),
      answers: [answer],
      evidence: [plant(template.states, answer, turn)],
      cues: [...template.cues],
      ...(stale && { stale: [stale] }),
      origin: 'planted',
    }
  })
  return { ...session, messages: turns.flat(), probes: [...(session.probes ?? []), ...probes] }
}

/** Evenly spaced, from the first turn to the newest that is not recent. */
function spreadAges(count: number, turns: number): number[] {
  const oldest = turns - 1
  const youngest = Math.min(RECENT_TURNS, oldest)
  return Array.from({ length: count }, (_, step) =>
    Math.round(oldest - ((oldest - youngest) * step) / Math.max(1, count - 1)),
  )
}

function splitIntoTurns(messages: readonly Message[]): Message[][] {
  const turns: Message[][] = [[]]
  for (const message of messages) {
    turns.at(-1)?.push({ ...message })
    if (message.role === 'assistant') turns.push([])
  }
  return turns.filter((turn) => turn.length > 0)
}

/** In a step of the agent it is the harness that speaks: human text there would replace the query of later steps. */
function addMessage(turn: Message[], id: string, content: string): void {
  const human = turn.find(({ role }) => role === 'user')
  const at = (human ?? turn.at(-1))?.at
  const message: Message = { id, role: human ? 'user' : 'system', content, ...(at && { at }) }
  if (human?.speaker) message.speaker = human.speaker
  turn.splice(turn.at(-1)?.role === 'assistant' ? turn.length - 1 : turn.length, 0, message)
}

function addCall(turn: Message[], call: NonNullable<Message['toolCalls']>[number]): void {
  const last = turn.at(-1)
  if (last) last.toolCalls = [...(last.toolCalls ?? []), call]
}

/** Made-up names and codes, each new to the session. */
function unguessableValues(session: Session, random: Random): (shape: PlantTemplate['value']) => string {
  const taken = new Set(words(JSON.stringify(session.messages)))
  const draw = (...alphabets: string[]): string =>
    alphabets.map((letters) => letters.charAt(Math.floor(random() * letters.length))).join('')
  const [capital, consonant, vowel, digit] = ['BDFGKLMNPRSTVZ', 'bdfgklmnprstvz', 'aeiou', '23456789']
  return (shape) => {
    for (;;) {
      const value =
        shape === 'name'
          ? draw(capital, vowel, 'lnr', consonant, vowel, consonant, vowel, 'klnr')
          : draw(capital, capital, digit, digit, digit, digit, capital)
      if (taken.has(value.toLowerCase())) continue
      taken.add(value.toLowerCase())
      return value
    }
  }
}
