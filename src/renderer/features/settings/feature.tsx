import { always, inApp } from '@/shell/commands/resolvers'
import type { Feature } from '@/shell/feature'
import { SettingsDialog } from '@/shell/settings/SettingsDialog'
import { isMac } from '@/ui/desktop'
import { openDialog } from '@/ui/overlays'
import { DesktopPage } from './DesktopPage'
import { DevicesPage } from './DevicesPage'
import { GeneralPage } from './GeneralPage'
import { HostsPage } from './hosts/HostsPage'
import { KeysPage } from './keys/KeysPage'

export const settings = {
  commands: {
    'app.hosts': inApp(() => openDialog(<SettingsDialog page="Hosts" />)),
    'app.pair': inApp(() => openDialog(<SettingsDialog page="Devices" />)),
    'app.keys': always(() => openDialog(<SettingsDialog key="keys" page="Keys" />)),
  },
  settingsPages: [
    {
      order: 10,
      name: 'General',
      Page: GeneralPage,
      topics: [
        'Theme',
        'Notifications',
        'Tasks working at once',
        'Minutes until an agent sleeps',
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
    },
    {
      order: 20,
      name: 'Desktop',
      Page: DesktopPage,
      isAppOnly: true,
      topics: [
        'Keep agents running when Muster quits',
        isMac ? 'Menu bar icon' : 'Tray icon',
        'Quick launch shortcut',
        'Start at login',
        'Resume at start',
        'Keep awake',
      ],
    },
    { order: 30, name: 'Keys', Page: KeysPage },
    { order: 60, name: 'Hosts', Page: HostsPage },
    {
      order: 70,
      name: 'Devices',
      Page: DevicesPage,
      isAppOnly: true,
      topics: ['Browser access', 'Port', 'Origins'],
    },
  ],
} satisfies Feature
