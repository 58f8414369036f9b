// The tie between an issue, the task that resolves it, and that task's pull request.
import { quoted, visible } from './foreign-text'
import { placeOf, slugOf } from './gh'
import type { Place } from './gh'

const CLOSING = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):?\s+(\S*?(?:#|\/issues\/)\d+)/gi

export const promptFor = (
  kind: 'issue' | 'pull',
  { url, title, body }: Record<'url' | 'title' | 'body', string>,
): string =>
  `${kind === 'issue' ? 'Resolve this issue' : 'Continue this pull request'} (${url}):\n\n${quoted(visible(`${title}\n\n${body}`))}`

/** The prompt carries the tie, so that it holds for races and scripts too, and ends if the user deletes that line. */
export function issueIn(prompt = ''): string | undefined {
  const url = /^Resolve this issue \((https:\/\/[\w.:-]+\/[\w.-]+\/[\w.-]+\/issues\/\d+)\):$/m.exec(
    prompt,
  )?.[1]
  return url && URL.canParse(url) ? url : undefined
}

/** How a pull request in `place` names the issue. It cannot close one on another host. */
export function referenceTo(issue: string | undefined, place: Place): string | undefined {
  const home = issue && placeOf(place.cwd, issue)
  if (!home || home.host !== place.host) return undefined
  return `${slugOf(home) === slugOf(place) ? '' : slugOf(home)}#${issue.split('/').at(-1)}`
}

/** A description that closes the issue, and says so only once. */
export function closing(body: string, issue: string | undefined, place: Place): string {
  const reference = referenceTo(issue, place)
  if (!reference) return body
  const names = [issue, reference, reference.replace(/^#/, `${slugOf(place)}#`)]
  if (Array.from(body.matchAll(CLOSING)).some(([, name]) => names.includes(name))) return body
  return `${body.trimEnd()}\n\nCloses ${reference}`.replace(/^\n+/, '')
}
