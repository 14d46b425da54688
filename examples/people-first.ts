import { defineStrategy, type Item, layOut, newestThatFit } from 'bothways'

/** Keeps what people said, newest first, and gives the rest of the budget to the newest of everything else. */
export default defineStrategy('people-first', { peopleShare: 0.5 }, ({ countTokens }, { peopleShare }) => {
  const said: Item[] = []
  const rest: Item[] = []
  return {
    observe(turn) {
      for (const item of turn.items) ('role' in item && item.role === 'user' ? said : rest).push(item)
    },
    assemble(_query, budget) {
      const people = newestThatFit(said, budget * peopleShare, countTokens)
      const others = newestThatFit(rest, budget * (1 - peopleShare), countTokens)
      const leftOut = (): Item[] => [
        ...said.slice(0, said.length - people.length),
        ...rest.slice(0, rest.length - others.length),
      ]
      return {
        blocks: [...layOut(people), ...layOut(others)],
        omissions: () => [{ items: leftOut(), cause: 'shed', detail: 'Newer items filled its share.' }],
      }
    },
  }
})
