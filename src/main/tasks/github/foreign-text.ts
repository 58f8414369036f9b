// Text that others wrote on GitHub, on its way to the user and the agent.
import { withoutKeys } from '../../sessions/prompt-text'

export const LONGEST_TEXT = 8000

/** GitHub does not show what is in an HTML comment, so nobody has read it. */
export const visible = (text: string): string =>
  withoutKeys(text)
    .replace(/<!--[^]*?-->/g, '')
    .trim()
    .slice(0, LONGEST_TEXT)

export const quoted = (text: string): string => text.replace(/^/gm, '> ')
