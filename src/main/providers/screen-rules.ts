import type { ScreenRule } from './provider'

/**
 * A dialog, known by the key hints on the screen's last line. Anchoring there keeps an agent's own
 * words, which are followed by its input box, from being taken for one.
 */
export function dialogWithFooter(footer: RegExp, label = 'A dialog is open'): ScreenRule {
  return { means: 'dialog', pattern: new RegExp(`(?:${footer.source})[^\\n]*$`, 'i'), label }
}

const option = (number: string): string => `[^\\w\\n]{0,12}${number}[.)\\]] [^\\n]*`
const MENU = `${option('1')}\\n${option('2')}(?:\\n${option('\\d')})*(?:\\n+[^\\n]+){0,2}$`
const ASKS = '\\?|[❯›>]\\s*\\d|\\b(?:choose|select|pick|choice|press|enter)\\b'

/** Numbered options at the bottom of the screen, with something near them that asks for a choice. */
export const NUMBERED_MENU: ScreenRule = {
  means: 'startupMenu',
  pattern: new RegExp(`(?:^|\\n)(?=(?:[^\\n]+\\n{1,2})?${MENU})(?=[^]*?(?:${ASKS}))`, 'i'),
  label: 'Waiting for a choice',
}
