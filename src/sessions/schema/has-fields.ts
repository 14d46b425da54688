export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function hasFields(value: unknown, ...names: string[]): boolean {
  return isObject(value) && names.every((name) => name in value)
}
