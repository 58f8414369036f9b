// Several tasks from one form: the items of a list in its prompt, or its issues.
import { messageOf } from '@shared/errors'
import { parseTaskList } from '@shared/task-list'
import type { QuotedIssue } from '@/features/review/github/quote-issue'

export interface BatchItem {
  summary: string
  title?: string
  prompt: string
  /** Its prompt without what all of them share. */
  text: string
  afterItems: number[]
  /** Who wrote it, if the user did not. */
  author?: string
}

export interface Batch {
  items: BatchItem[]
  /** What every prompt has in it. */
  shared: string
  /** Ticked items, which are left out. */
  done: number
  /** Why the list cannot be made into tasks. */
  problem?: string
}

/** Nothing unless it would make two tasks or more. */
export function batchOfList(text: string): Batch | undefined {
  try {
    const { tasks, context, done } = parseTaskList(text)
    if (tasks.length < 2) return undefined
    const items = tasks.map((task) => ({
      ...task,
      text: task.prompt.slice(0, task.prompt.length - context.length).trim(),
    }))
    return { items, shared: context, done }
  } catch (error) {
    return { items: [], shared: '', done: 0, problem: messageOf(error) }
  }
}

export function batchOfIssues(issues: QuotedIssue[], shared: string): Batch {
  const items = issues.map(({ issue, title, prompt }) => ({
    summary: `#${issue.number} ${title}`,
    title,
    prompt: [shared, prompt].filter(Boolean).join('\n\n'),
    text: prompt,
    afterItems: [],
    author: issue.author,
  }))
  return { items, shared, done: 0 }
}

/** How deep each is nested. One only ever comes after an earlier one. */
export function depthsOf(items: BatchItem[]): number[] {
  const depths: number[] = []
  for (const { afterItems } of items) depths.push((depths[afterItems[0] ?? -1] ?? -1) + 1)
  return depths
}
