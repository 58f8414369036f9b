import type { Pull } from '@shared/review'

/** What has happened to a pull request between two looks, as a sentence for the task's timeline. */
export function newsOf(before: Pull | undefined, now: Pull): string | undefined {
  const name = `Pull request #${now.number}`
  const was = before?.url === now.url ? before : undefined
  if (now.state === 'merged')
    return was?.state === 'merged' ? undefined : `${name} was merged into ${now.base}.`
  if (now.state === 'closed') return was?.state === 'closed' ? undefined : `${name} was closed.`
  if (!was || was.state === 'closed') return `${name} is open, into ${now.base}.`
  if (was.base && was.base !== now.base) return `${name} now goes into ${now.base}.`
  if (was.merging === now.merging) return undefined
  if (now.merging === 'queued') return `${name} is in the merge queue.`
  if (now.merging === 'automatic') return `${name} will be merged once it meets the rules of ${now.base}.`
  return was.merging === 'queued'
    ? `${name} has left the merge queue without being merged.`
    : `${name} will no longer be merged by itself.`
}
