import { oneLine } from '@shared/text'

/** Makes a title fit to name a file on any system, without its extension. */
export function fileNameFor(title: string): string {
  const name = oneLine(title.replace(/[\\/:*?"<>|]/g, ' '), 60).replace(/^[. ]+|[.… ]+$/g, '')
  return !name || /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name) ? 'Conversation' : name
}
