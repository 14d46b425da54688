const FIELDS = [
  'view',
  'section',
  'sizes',
  'search',
  'kind',
  'strategy',
  'outcome',
  'against',
  'change',
  'page',
  'session',
  'probe',
  'focus',
] as const

/** All that the page shows, as it stands after the # of its address. Nothing else holds state. */
export type Address = { [Field in (typeof FIELDS)[number]]?: string }

/** Changes some fields of the address. With `replace`, Back skips the address that was there. */
export type Go = (changes: Address, options?: { replace?: boolean }) => void

export const NO_PROBE: Address = { session: undefined, probe: undefined, focus: undefined }

export function readAddress(): Address {
  const given = new URLSearchParams(location.hash.slice(1))
  return Object.fromEntries(FIELDS.map((field) => [field, given.get(field) || undefined]))
}

export function linkTo(address: Address): string {
  return `#${new URLSearchParams(FIELDS.flatMap((field) => (address[field] ? [[field, address[field]]] : [])))}`
}

export function concernsProbes({ view: _view, section: _section, sizes: _sizes, ...rest }: Address): boolean {
  return Object.values(rest).some(Boolean)
}
