import type { CommandSpec } from './command-spec'

export const FILE_COMMANDS = {
  'file.open': {
    title: 'Go to File…',
    menu: 'File',
    key: 'A',
    instead: { darwin: 'Shift+Meta+O' },
    separated: true,
  },
  'file.tree': { title: 'Show or Hide Files', menu: 'File', key: '.', instead: { darwin: 'Shift+Meta+E' } },
  'file.search': { title: 'Search in Files…', menu: 'File', key: 'H', instead: { darwin: 'Shift+Meta+F' } },
  'file.save': { title: 'Save File', menu: 'File' },
  'file.saveAll': { title: 'Save All Files', menu: 'File' },
  'file.revert': { title: 'Discard Unsaved Edits', menu: 'File' },
  'file.line': { title: 'Go to Line…', menu: 'File' },
  'file.send': { title: 'Send Selection to Agent…', menu: 'File' },
  'file.preview': { title: 'Switch Between Preview and Source', menu: 'File' },
  'file.wrap': { title: 'Wrap Long Lines, or Stop', menu: 'File' },
  'file.reveal': { title: 'Show File in Tree', menu: 'File' },
} satisfies Record<string, CommandSpec>
