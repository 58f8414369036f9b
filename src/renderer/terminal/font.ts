const BUNDLED = "'JetBrains Mono Variable'"
/** A cell's width as a share of the font size, for the bundled font and most others. */
export const CELL_WIDTH_RATIO = 0.6

export const fontStack = (chosen: string): string =>
  [
    ...chosen
      .split(',')
      .map((name) => name.replace(/[^\p{L}\p{N} ._-]/gu, '').trim())
      .filter(Boolean)
      .map((name) => `'${name}'`),
    BUNDLED,
    'monospace',
  ].join(', ')

/** xterm measures its cells once, so the font has to be there first. */
export const loadTerminalFont = (): Promise<unknown> =>
  document.fonts.load(`13px ${BUNDLED}`).catch(() => undefined)
