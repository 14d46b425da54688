/** In each text, # stands for the number that tells this subject from its fellows, and @ for the value. */
export interface PlantTemplate {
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

export const PLANT_TEMPLATES: readonly PlantTemplate[] = [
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
export function spellNumber(number: number): string {
  if (number < 20) return SMALL[number] ?? ''
  const unit = number < 100 ? 10 : number < 1000 ? 100 : 1000
  const count = Math.floor(number / unit)
  const head = unit === 10 ? TENS[count - 2] : `${spellNumber(count)} ${unit === 100 ? 'hundred' : 'thousand'}`
  return number % unit === 0 ? `${head}` : `${head} ${spellNumber(number % unit)}`
}
