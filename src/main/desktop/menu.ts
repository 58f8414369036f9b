import { Menu } from 'electron'
import type { CommandId } from '@shared/commands'
import { menuTemplate } from './menu-template'

export function installMenu(run: (command: CommandId) => void): void {
  Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(process.platform, run)))
}
