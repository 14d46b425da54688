/** The ids from a leaf up to its root, the leaf first. A cycle ends the walk. */
export function ancestry(leaf: string | undefined, parentOf: (id: string) => string | undefined): Set<string> {
  const line = new Set<string>()
  for (let id = leaf; id !== undefined && !line.has(id); id = parentOf(id)) line.add(id)
  return line
}
