import { isBrowser, isMac } from '../desktop'

/** What the palette finds on each page of the settings. A test holds it to the rows that the pages show. */
export const TOPICS: Record<string, string[]> = {
  General: [
    'Theme',
    'Notifications',
    'Terminal text size',
    'Terminal font',
    'Scrollback',
    'Draw with the GPU',
    'Screen reader mode',
    'Shell',
    'Worktree folder',
    'Branch prefix',
    'Ignored files in an archive',
  ],
  ...(!isBrowser && {
    Desktop: [
      'Keep agents running when Muster quits',
      isMac ? 'Menu bar icon' : 'Tray icon',
      'Quick launch shortcut',
      'Start at login',
      'Resume at start',
      'Keep awake',
    ],
    Devices: ['Browser access', 'Port', 'Origins'],
  }),
  Keys: [],
  Providers: [],
  Profiles: [],
  Hosts: [],
  Review: ['Editor', 'Fetch automatically', 'Landing strategy', 'Rounds of automatic fixing'],
  Delegation: ['Let agents start other agents', 'Levels of delegation', 'Tasks for each agent'],
  History: ['Index conversations', 'Delete the index'],
  Processes: ['Memory warning', 'Spare list'],
}
