import type { CommandSpec } from './command-spec'

/** A browser keeps these keys for its own windows. */
const onMac = (key: string): CommandSpec['instead'] => ({ darwin: `Shift+Meta+${key}`, 'darwin-browser': '' })

export const WINDOW_COMMANDS = {
  'window.new': { title: 'New Window', menu: 'View', instead: onMac('N'), separated: true },
  'window.task': { title: 'Open Task in Its Own Window', menu: 'View' },
  'window.board': { title: 'Open Board in Its Own Window', menu: 'View' },
  'window.grid': { title: 'Open Grid in Its Own Window', menu: 'View' },
  'window.next': { title: 'Next Window', menu: 'View' },
  'window.close': { title: 'Close Window', menu: 'View', instead: onMac('W') },
  'window.menu': {
    title: 'Open the Application Menu',
    instead: { linux: 'Ctrl+Shift+F10', win32: 'Ctrl+Shift+F10' },
  },
} satisfies Record<string, CommandSpec>
