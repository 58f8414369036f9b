import { InvalidArgumentError, Option } from 'commander'
import type { Budget } from '@shared/budget'
import { parseMinutes, parseTokens } from '@shared/budget-text'
import type { EngineClient } from '@shared/client'
import { messageOf } from '@shared/errors'
import { refuseOlderEngine } from './engine-client'

export interface BudgetOptions {
  budgetTokens?: number
  budgetTime?: number
  removeBudget?: boolean
}

const readBy =
  (parse: (text: string) => number) =>
  (text: string): number => {
    try {
      return parse(text)
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error))
    }
  }

export const budgetTokensOption = (what: string): Option =>
  new Option('--budget-tokens <count>', `stop ${what} at this many tokens (500k, 2M)`).argParser(
    readBy(parseTokens),
  )

export const budgetTimeOption = (what: string): Option =>
  new Option('--budget-time <time>', `stop ${what} after this much work (45m, 2h)`).argParser(
    readBy(parseMinutes),
  )

export const removeBudgetOption = (): Option =>
  new Option('--remove-budget', 'remove its budget').conflicts(['budgetTokens', 'budgetTime'])

/** What the flags leave out stays as it was `before`. Nothing, if there are none. */
export async function budgetFrom(
  client: EngineClient,
  { budgetTokens, budgetTime, removeBudget }: BudgetOptions,
  before: Budget = {},
): Promise<Budget | null | undefined> {
  if (!budgetTokens && !budgetTime && !removeBudget) return undefined
  // It would ignore the budget.
  await refuseOlderEngine(client, 'backlog.budget')
  return removeBudget
    ? null
    : { tokens: budgetTokens ?? before.tokens, minutes: budgetTime ?? before.minutes }
}
