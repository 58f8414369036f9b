import { Unicode11Addon } from '@xterm/addon-unicode11'
import { WebLinksAddon } from '@xterm/addon-web-links'
import { Terminal } from '@xterm/xterm'
import type { ITerminalOptions, ITheme } from '@xterm/xterm'
import { isOpenableLink } from '@shared/desktop'
import type { Settings } from '@shared/settings'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { desktop, isMac } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'
import { fontStack } from './font'
import { swallowQueries } from './queries'

const COLOUR_NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White']
const SET_CLIPBOARD = 52
const ERASE_SCROLLBACK = 3
/** What agents read as "new line", with no keyboard protocol needed. */
const SHIFT_ENTER = '\x1b\r'

function xtermTheme(name: 'light' | 'dark'): ITheme {
  const { ansi, ...colours } = TERMINAL_THEMES[name]
  const names = [
    ...COLOUR_NAMES.map((colour) => colour.toLowerCase()),
    ...COLOUR_NAMES.map((colour) => `bright${colour}`),
  ]
  return {
    ...colours,
    ...Object.fromEntries(names.map((colour, index) => [colour, ansi[index]])),
    cursorAccent: colours.background,
    selectionBackground: `${colours.cursor}48`,
    overviewRulerBorder: colours.background,
  }
}

export function appearance(
  theme: 'light' | 'dark',
  { fontSize, fontFamily }: Pick<Settings, 'fontSize' | 'fontFamily'>,
): ITerminalOptions {
  // Agents choose their colours once, and have to stay readable when the theme changes.
  return {
    theme: xtermTheme(theme),
    fontSize,
    fontFamily: fontStack(fontFamily),
    minimumContrastRatio: 3,
  }
}

function handleLinks(terminal: Terminal): void {
  const activate = (event: MouseEvent, url: string): void => {
    if ((isMac ? event.metaKey : event.ctrlKey) && isOpenableLink(url)) attempt(() => desktop.openLink(url))
  }
  // A link's text can differ from where it leads.
  const hover = (_: MouseEvent, url: string): void =>
    terminal.element?.setAttribute(
      'title',
      isOpenableLink(url) ? `${url}\n${isMac ? '⌘' : 'Ctrl'}+click to open` : 'Only web and mail links open',
    )
  const leave = (): void => terminal.element?.removeAttribute('title')
  terminal.options.linkHandler = { activate, hover, leave, allowNonHttpProtocols: true }
  terminal.loadAddon(new WebLinksAddon(activate, { hover, leave }))
}

/** Full-screen agents do their own selecting and copy this way. Programs can never read the clipboard. */
function allowCopying(terminal: Terminal): void {
  terminal.parser.registerOscHandler(SET_CLIPBOARD, (data) => {
    const encoded = /^\w*;([\w+/]+=*)$/.exec(data)?.[1]
    if (encoded && document.hasFocus() && document.activeElement === terminal.textarea) {
      attempt(() =>
        desktop.writeClipboard(
          new TextDecoder().decode(Uint8Array.from(atob(encoded), (byte) => byte.charCodeAt(0))),
        ),
      )
    }
    return true
  })
}

export function createTerminal(options: ITerminalOptions): Terminal {
  const terminal = new Terminal({
    ...options,
    allowProposedApi: true,
    macOptionClickForcesSelection: true,
    scrollbar: { width: 8 },
    vtExtensions: { colorSchemeQuery: false },
    logLevel: 'off',
  })
  // The same widths as the mirror, or rows with emoji would drift.
  terminal.loadAddon(new Unicode11Addon())
  terminal.unicode.activeVersion = '11'
  swallowQueries(terminal)
  handleLinks(terminal)
  allowCopying(terminal)

  // A view that was scrolled up would otherwise stay at the top of the emptied scrollback.
  terminal.parser.registerCsiHandler({ final: 'J' }, ([part]) => {
    if (part === ERASE_SCROLLBACK) terminal.scrollToBottom()
    return false
  })
  terminal.attachCustomKeyEventHandler((event) => {
    const { key, shiftKey, ctrlKey, altKey, metaKey, isComposing, type } = event
    if (key !== 'Enter' || !shiftKey || ctrlKey || altKey || metaKey || isComposing) return true
    event.preventDefault()
    if (type === 'keydown') terminal.input(SHIFT_ENTER)
    return false
  })
  return terminal
}
