import type { CommandSpec } from './command-spec'

export const PREVIEW_COMMANDS = {
  'preview.open': { title: 'Open Preview', menu: 'View', key: ';', separated: true },
  'preview.send': { title: 'Send Screenshot and Errors to Agent…', menu: 'View', key: "'" },
  'preview.pick': { title: 'Pick an Element for the Agent', menu: 'View' },
  'preview.reload': { title: 'Reload Preview' },
  'preview.back': { title: 'Go Back in Preview' },
  'preview.forward': { title: 'Go Forward in Preview' },
  'preview.address': { title: 'Edit Preview’s Address' },
  'preview.phone': { title: 'Switch Preview Between Phone and Full Width' },
  'preview.devTools': { title: 'Show or Hide Preview’s Developer Tools' },
  'preview.external': { title: 'Open Preview in Browser' },
} satisfies Record<string, CommandSpec>
