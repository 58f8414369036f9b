export interface Excerpt {
  path: string
  /** Absent when the whole file is meant. */
  lines?: { first: number; last: number; text: string }
  isUnsaved: boolean
}

export const placeOf = ({ path, lines }: Excerpt): string =>
  lines ? `${path}:${lines.first}${lines.last > lines.first ? `-${lines.last}` : ''}` : path

/** The fence is longer than any run of backticks in the text, which therefore cannot end it. */
export function promptAbout(excerpt: Excerpt, note: string): string {
  const { lines, isUnsaved } = excerpt
  const place = `${placeOf(excerpt)}${isUnsaved ? ' (with edits of mine that are not saved yet)' : ''}`
  const longest = (lines?.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  const about = lines ? `In ${place}:\n\n${fence}\n${lines.text}\n${fence}` : `About ${place}.`
  return [about, note.trim()].filter(Boolean).join('\n\n')
}
