import { contentWords } from '../text/words.js'
import { ORDER_VERBS } from './wording/user-cues.js'

/** The stems of the words that say what a statement is about. */
export type Subject = ReadonlySet<string>

/** Words that give or take back an order, and say nothing of what it is about. */
const ORDERING = new Set(
  contentWords(`never always please actually instead forget ignore disregard scrap scratch said told rule instruction fine
    ok okay allowed may go ahead longer anymore correction changed mind second thought earlier use let need still feel
    free later remind remember apply`),
)

const VERBS = new Set(contentWords(ORDER_VERBS.replaceAll('|', ' ')))

export function subjectOf(text: string): Subject {
  return new Set(contentWords(text).filter((word) => !ORDERING.has(word)))
}

/** The thing that an order is about: "mock" in "Do not use mocks in tests". */
export function objectOf(subject: Subject): string | undefined {
  return [...subject].find((word) => !VERBS.has(word))
}

export function withoutFigures(subject: Subject): Subject {
  return new Set([...subject].filter((word) => !/^\d/.test(word)))
}

export function inCommon(a: Subject, b: Subject): number {
  let count = 0
  for (const word of a) if (b.has(word)) count++
  return count
}

/** A report of finished work names at least this share of the task. */
export function finishes(report: Subject, task: Subject, share: number): boolean {
  return inCommon(task, report) >= Math.max(2, task.size * share)
}
