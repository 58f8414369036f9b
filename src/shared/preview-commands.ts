import type { CommandSpec } from './command-spec'

export const PREVIEW_COMMANDS = {
  'preview.open': { title: 'Open Preview', menu: 'View', key: ';', separated: true },
  'preview.send': { title: 'Send Screenshot and Errors to Agent…', menu: 'View', key: "'" },
  'preview.pick': { title: 'Pick an Element for the Agent', menu: 'View' },
  'preview.reload': { title: 'Reload Preview', menu: 'View' },
  'preview.back': { title: 'Go Back in Preview', menu: 'View' },
  'preview.forward': { title: 'Go Forward in Preview', menu: 'View' },
  'preview.address': { title: 'Edit Preview’s Address', menu: 'View' },
  'preview.phone': { title: 'Switch Preview Between Phone and Full Width', menu: 'View' },
  'preview.devTools': { title: 'Show or Hide Preview’s Developer Tools', menu: 'View' },
  'preview.external': { title: 'Open Preview in Browser', menu: 'View' },
} satisfies Record<string, CommandSpec>
