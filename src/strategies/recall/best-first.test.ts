import { expect, it } from 'vitest'
import { seededRandom } from '../../support/random.js'
import { BestFirst } from './best-first.js'

it.each([
  [0, 0, 5],
  [40, 7, 5],
  [5000, 0, 1e6],
  [5000, 100, 3],
  [5000, 0, 1],
])('orders %i scores from index %i, with %i distinct values, as a full sort does', (length, start, distinct) => {
  const random = seededRandom('best-first', length)
  const scores = Float64Array.from({ length }, () => Math.floor(random() * distinct))
  const queue = new BestFirst()
  queue.reset(scores, start)
  const order = []
  for (let index = queue.next(); index !== undefined; index = queue.next()) order.push(index)
  expect(order).toEqual([...scores.keys()].slice(start).sort((a, b) => scores[b] - scores[a] || b - a))
})
