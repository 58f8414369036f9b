import type { PullLoop } from '@shared/pull-loop'
import { plural, someOf } from '@shared/text'

const NAMED = 3
/** It would be out of date by the time that it is read. */
const ADVICE = / Retry [^.]*\.$/

/** What has happened to a loop between two of its states, as sentences for the task's timeline. */
export function newsOf(before: PullLoop | undefined, now: PullLoop, number: number | undefined): string[] {
  const held = now.held.filter(({ id }) => !before?.held.some((one) => one.id === id))
  const authors = someOf([...new Set(held.map(({ author }) => author))], NAMED)
  const isSettled = now.standing === 'green' || now.standing === 'halted'
  return [
    before?.merges !== now.merges &&
      `Following #${number} until it is green${now.merges ? ', to merge it then' : ''}.`,
    held.length > 0 &&
      `Held ${plural(held.length, 'comment')} from ${authors} for you: only people with write access reach the agent unasked.`,
    isSettled && before?.text !== now.text && now.text.replace(ADVICE, ''),
  ].filter((text) => text !== false)
}
