import type { CommandSpec } from './command-spec'

export const PREVIEW_COMMANDS = {
  'preview.open': { title: 'Open Preview', menu: 'Preview', key: ';' },
  'preview.send': {
    title: 'Send Screenshot and Errors to Agent…',
    menu: 'Preview',
    key: "'",
    separated: true,
  },
  'preview.pick': { title: 'Pick an Element for the Agent', menu: 'Preview' },
  'preview.reload': { title: 'Reload Preview', menu: 'Preview', separated: true },
  'preview.back': { title: 'Go Back in Preview', menu: 'Preview' },
  'preview.forward': { title: 'Go Forward in Preview', menu: 'Preview' },
  'preview.address': { title: 'Edit Preview’s Address', menu: 'Preview' },
  'preview.phone': { title: 'Switch Preview Between Phone and Full Width', menu: 'Preview', separated: true },
  'preview.devTools': { title: 'Show or Hide Preview’s Developer Tools', menu: 'Preview' },
  'preview.external': { title: 'Open Preview in Browser', menu: 'Preview' },
} satisfies Record<string, CommandSpec>
