import type { CommandSpec } from './command-spec'

export const DIFF_COMMANDS = {
  'review.allFiles': { title: 'Switch Between All Files and One at a Time', menu: 'Review' },
  'review.whitespace': { title: 'Ignore or Show Whitespace Changes', menu: 'Review' },
  'review.wholeFile': { title: 'Show the Whole File, or Only Its Changes', menu: 'Review' },
  'review.openTab': { title: 'Open Diff as a Tab', menu: 'Review' },
  'review.open': { title: 'Edit This File of the Diff', menu: 'Review' },
} satisfies Record<string, CommandSpec>
