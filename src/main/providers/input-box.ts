export type InputBox = 'empty' | 'draft' | undefined

/** More lines than this below the last rule mean that it is no input box. */
const MOST_FOOTER_LINES = 12
const RULE = /^ *[─▄▀]{3}.*[─▄▀]$/

/** Reads an input box that is drawn between two horizontal rules. `furniture` is what it shows when empty. */
export function boxBetweenRules(screen: string, furniture: RegExp): InputBox {
  const lines = screen.split('\n')
  const bottom = lines.findLastIndex((line) => RULE.test(line))
  const top = lines.findLastIndex((line, index) => index < bottom && RULE.test(line))
  if (top < 0 || lines.length - bottom > MOST_FOOTER_LINES) return undefined
  return furniture.test(
    lines
      .slice(top + 1, bottom)
      .join('\n')
      .trim(),
  )
    ? 'empty'
    : 'draft'
}
