export const MENUS = ['File', 'Edit', 'View', 'Go', 'Task', 'Review', 'Session', 'Help'] as const

/** The one table of commands. The menu, the palette and the keyboard are all built from it. */
export interface CommandSpec {
  title: string
  menu?: (typeof MENUS)[number]
  /** The default, pressed with Cmd on macOS and with Ctrl+Shift elsewhere, so plain Ctrl keys always reach the terminal. */
  key?: string
  /** The whole default chord, on a system that keeps the usual one for itself. */
  instead?: Record<string, string>
  /** Starts a new group in its menu. */
  separated?: boolean
}

/** A browser keeps its own keys for windows and tabs, and never shows them to a page. */
const inBrowser = (key: string): Pick<CommandSpec, 'key' | 'instead'> => ({
  key,
  instead: { browser: `Alt+Shift+${key}`, 'darwin-browser': `Ctrl+Meta+${key}` },
})

const table = {
  'task.new': { title: 'New Task…', menu: 'File', ...inBrowser('N') },
  'race.new': { title: 'New Race…', menu: 'File' },
  'github.start': { title: 'New Task from an Issue or Pull Request…', menu: 'File' },
  'app.quickLaunch': { title: 'Quick Launch…', menu: 'File' },
  'project.add': { title: 'Add Project…', menu: 'File', key: 'O' },
  'project.settings': { title: 'Project Settings…', menu: 'File' },
  'project.remove': { title: 'Remove Project…', menu: 'File' },
  'app.demo': { title: 'Try a Demo', menu: 'File' },
  'project.fetch': { title: 'Fetch Project', menu: 'File', separated: true },
  'project.update': { title: 'Update Default Branch', menu: 'File' },
  'project.push': { title: 'Push Default Branch…', menu: 'File' },
  'app.settings': { title: 'Settings…', menu: 'File', key: ',', separated: true },
  'app.hosts': { title: 'Add or Manage Hosts…', menu: 'File' },
  'app.pair': { title: 'Pair a Phone or Browser…', menu: 'File' },
  'app.installCli': { title: 'Install the muster Command', menu: 'File' },
  'app.checkForUpdates': { title: 'Check for Updates', menu: 'File' },

  'terminal.copy': { title: 'Copy', key: 'C' },
  'terminal.paste': { title: 'Paste', key: 'V' },
  'terminal.find': { title: 'Find…', menu: 'Edit', key: 'F', separated: true },

  'app.palette': { title: 'Command Palette…', menu: 'View', key: 'K' },
  'view.sidebar': { title: 'Show or Hide Sidebar', menu: 'View', key: '\\' },
  'view.review': { title: 'Show or Hide Review', menu: 'View', key: '/' },
  'view.processes': {
    title: 'Show or Hide Processes',
    menu: 'View',
    key: 'M',
    instead: { darwin: 'Meta+U' },
  },
  'view.timeline': { title: 'Show or Hide Timeline', menu: 'View' },
  'view.fontLarger': { title: 'Larger Text', menu: 'View', key: '=', separated: true },
  'view.fontSmaller': { title: 'Smaller Text', menu: 'View', key: '-' },
  'view.fontReset': { title: 'Reset Text Size', menu: 'View', key: '0', instead: { win32: 'Ctrl+Shift+9' } },
  'view.theme': { title: 'Switch Light and Dark', menu: 'View', separated: true },
  'view.screenReader': { title: 'Turn Screen Reader Mode On or Off', menu: 'View' },
  'view.reload': { title: 'Reload Window', menu: 'View' },

  'go.needsYou': { title: 'Next Task That Needs You', menu: 'Go', key: 'J' },
  'go.inbox': { title: 'Needs You', menu: 'Go', key: 'I' },
  'go.board': { title: 'Board', menu: 'Go', key: 'B' },
  'go.grid': { title: 'Grid', menu: 'Go', key: 'G' },
  // Cmd+H hides an app on macOS, where browsers keep their history on Y.
  'go.history': { title: 'History', menu: 'Go', key: 'Y' },
  'go.usage': { title: 'Usage', menu: 'Go' },
  'go.cleanUp': { title: 'Clean Up and Archived Tasks', menu: 'Go' },
  'go.nextTask': { title: 'Next Task', menu: 'Go', key: 'Down', separated: true },
  'go.previousTask': { title: 'Previous Task', menu: 'Go', key: 'Up' },
  'go.nextTab': { title: 'Next Tab', menu: 'Go', key: ']', separated: true },
  'go.previousTab': { title: 'Previous Tab', menu: 'Go', key: '[' },
  'go.nextPane': { title: 'Next Pane', menu: 'Go', key: 'P' },
  'go.nextRegion': { title: 'Next Part of the Window', menu: 'Go', key: 'F6' },
  'go.previousRegion': {
    title: 'Previous Part of the Window',
    menu: 'Go',
    key: 'F5',
    instead: { darwin: 'Shift+Meta+F6' },
  },

  'task.continue': { title: 'Retry or Continue Task', menu: 'Task' },
  'task.run': {
    title: 'Start or Stop the Run Command',
    menu: 'Task',
    key: 'X',
    instead: { darwin: 'Shift+Meta+R' },
  },
  'task.editor': { title: 'Open Task in Editor', menu: 'Task' },
  'task.rename': { title: 'Rename Task…', menu: 'Task' },
  'task.pin': { title: 'Pin or Unpin Task', menu: 'Task' },
  'task.grid': { title: 'Add Task to Grid, or Remove It', menu: 'Task' },
  'task.copyLink': { title: 'Copy Link to Task', menu: 'Task' },
  'task.setup': { title: 'Run Set-up', menu: 'Task' },
  'task.update': { title: 'Update from Base', menu: 'Task', separated: true },
  'task.changeBase': { title: 'Change Base…', menu: 'Task' },
  'task.push': { title: 'Push Task', menu: 'Task' },
  'task.pushTo': { title: 'Push Task To…', menu: 'Task' },
  'task.newOnThis': { title: 'New Task on This One…', menu: 'Task' },
  'conflicts.show': { title: 'Show Conflicts…', menu: 'Task', separated: true },
  'race.compare': { title: 'Compare Race', menu: 'Task' },
  'landing.check': { title: 'Run the Check', menu: 'Task' },
  'landing.start': { title: 'Land…', menu: 'Task', key: 'L' },
  'landing.cancel': { title: 'Cancel Landing', menu: 'Task' },
  'landing.sendFailure': { title: 'Send Landing Failure to Agent', menu: 'Task' },
  'github.show': { title: 'Show Pull Request', menu: 'Task', separated: true },
  'github.open': { title: 'Open Pull Request…', menu: 'Task' },
  'github.failures': { title: 'Send Pull Request’s Failed Checks to Agent…', menu: 'Task' },
  'github.comments': { title: 'Send Pull Request’s Comments to Agent…', menu: 'Task' },
  'github.merge': { title: 'Merge Pull Request…', menu: 'Task' },
  'task.archive': { title: 'Archive Task…', menu: 'Task', separated: true },
  'task.restore': { title: 'Restore Task', menu: 'Task' },
  'task.delete': { title: 'Delete Task…', menu: 'Task' },

  'review.task': { title: 'Review the Whole Task', menu: 'Review' },
  'review.turn': { title: 'Review the Last Turn', menu: 'Review' },
  'review.unseen': { title: 'Review What Changed Since You Last Looked', menu: 'Review' },
  'review.uncommitted': { title: 'Review What Is Uncommitted', menu: 'Review' },
  'review.split': { title: 'Switch Between Split and Unified Diff', menu: 'Review', separated: true },
  'review.wide': { title: 'Widen or Narrow the Review', menu: 'Review' },
  'review.viewed': { title: 'Mark File as Viewed, or Unmark It', menu: 'Review', separated: true },
  'review.edit': { title: 'Open File in Editor', menu: 'Review' },
  'review.discard': { title: 'Discard Changes to File', menu: 'Review' },
  'review.ask': { title: 'Ask for a Review…', menu: 'Review', separated: true },
  'review.cancel': { title: 'Cancel the Agent’s Review', menu: 'Review' },
  'review.findings': { title: 'Show the Reviewer’s Findings…', menu: 'Review' },
  'review.send': { title: 'Send Line Comments…', menu: 'Review' },
  'review.commit': { title: 'Commit…', menu: 'Review' },
  'checkpoints.show': { title: 'Rewind to a Checkpoint…', menu: 'Review', separated: true },
  'checkpoints.create': { title: 'Save a Checkpoint', menu: 'Review' },
  'review.undo': { title: 'Undo the Last Discard, Rewind or Update', menu: 'Review' },

  'session.shell': { title: 'New Shell', menu: 'Session', ...inBrowser('T') },
  'session.splitRight': { title: 'Split Right with a Shell', menu: 'Session', key: 'D' },
  'session.splitDown': { title: 'Split Down with a Shell', menu: 'Session', key: 'E' },
  'session.beside': { title: 'Show Another Task Beside…', menu: 'Session', key: 'S' },
  'session.copyLink': { title: 'Copy Link to Session', menu: 'Session' },
  'session.history': { title: 'Show Session in History', menu: 'Session' },
  'session.fork': { title: 'Fork Conversation…', menu: 'Session', separated: true },
  'session.handOff': { title: 'Hand Off to Another Agent…', menu: 'Session' },
  'session.export': { title: 'Export Conversation as Markdown…', menu: 'Session' },
  'session.copyConversationLink': { title: 'Copy Link to Conversation', menu: 'Session' },
  'session.queue': { title: 'Queue a Prompt…', menu: 'Session', separated: true },
  'session.mode': { title: 'Switch Between Chat and Terminal', menu: 'Session' },
  'session.compact': { title: 'Compact Conversation', menu: 'Session' },
  'session.clear': { title: 'Clear Conversation…', menu: 'Session' },
  'session.interrupt': { title: 'Interrupt', menu: 'Session', separated: true },
  'session.stop': { title: 'Stop Session', menu: 'Session' },
  'session.resume': { title: 'Resume Session', menu: 'Session', key: 'R' },
  'session.close': { title: 'Close Tab', menu: 'Session', ...inBrowser('W') },
  'app.continueAll': { title: 'Continue All', menu: 'Session', separated: true },
  'app.stopEverything': { title: 'Stop Everything', menu: 'Session' },

  'app.keys': { title: 'Keyboard Shortcuts…', menu: 'Help' },
  'app.diagnostics': { title: 'Copy Diagnostics', menu: 'Help' },
} satisfies Record<string, CommandSpec>

export type CommandId = keyof typeof table
export const COMMANDS: Record<CommandId, CommandSpec> = table
export const COMMAND_IDS = Object.keys(table) as CommandId[]
