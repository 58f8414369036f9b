import type { CommandSpec } from './command-spec'

export const WINDOW_COMMANDS = {
  'window.new': { title: 'New Window', menu: 'View', separated: true },
  'window.task': { title: 'Open Task in Its Own Window', menu: 'View' },
  'window.board': { title: 'Open Board in Its Own Window', menu: 'View' },
  'window.grid': { title: 'Open Grid in Its Own Window', menu: 'View' },
  'window.next': { title: 'Next Window', menu: 'View' },
  'window.close': { title: 'Close Window', menu: 'View' },
  'window.menu': { title: 'Open the Application Menu', key: 'F10' },
} satisfies Record<string, CommandSpec>
