import type { DesktopBridge } from '@shared/desktop'

export const { desktop } = window as unknown as { desktop: DesktopBridge }
export const isMac = desktop.platform === 'darwin'
