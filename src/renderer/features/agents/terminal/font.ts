const BUNDLED = "'JetBrains Mono Variable'"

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
