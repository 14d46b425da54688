/** A capability that the caller has to inject is not a function. */
export class E_CONTEXT_RESOLVER_MISSING extends Error {
  override readonly name = 'E_CONTEXT_RESOLVER_MISSING'
  readonly code = 'E_CONTEXT_RESOLVER_MISSING'
}

export function requireResolvers<T>(caller: string, options: T, ...names: (keyof T & string)[]): void {
  for (const name of names) {
    if (typeof options?.[name] !== 'function') {
      throw new E_CONTEXT_RESOLVER_MISSING(`${caller} needs the option "${name}" to be a function.`)
    }
  }
}
