import type { CommandSpec } from './command-spec'

export const WAITING_COMMANDS = {
  'task.startNow': { title: 'Start Task Now', menu: 'Task', separated: true },
  'task.queue': { title: 'Queue Task', menu: 'Task' },
  'task.hold': { title: 'Hold Task', menu: 'Task' },
  'task.finish': { title: 'When the Task Is Finished…', menu: 'Task' },
  'task.budget': { title: 'Budget of the Task…', menu: 'Task' },
  'task.newAfterThis': { title: 'New Task After This One…', menu: 'Task' },
} satisfies Record<string, CommandSpec>
