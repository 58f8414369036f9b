import type { CommandSpec } from './command-spec'

export const BACKLOG_VIEWS = {
  'go.graph': { title: 'Graph of What Waits for What', menu: 'Go' },
  'go.schedules': { title: 'Schedules', menu: 'Go' },
  'go.report': { title: 'While You Were Away', menu: 'Go' },
} satisfies Record<string, CommandSpec>

export const BACKLOG_COMMANDS = {
  'backlog.pause': { title: 'Pause the Backlog', menu: 'Session' },
  'backlog.resume': { title: 'Resume the Backlog', menu: 'Session' },
  'backlog.budget': { title: 'Budget of the Backlog…', menu: 'Session' },
  'backlog.limits': { title: 'Usage Limits…', menu: 'Session' },
} satisfies Record<string, CommandSpec>
