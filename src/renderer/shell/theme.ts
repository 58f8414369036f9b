import { create } from 'zustand'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { useClients } from '@/engine/connection'
import { LOCAL, useEngine } from '@/engine/store'

export const useTheme = create<{ theme: 'light' | 'dark' }>(() => ({ theme: 'light' }))

/** Keeps the page, and the engines that answer colour queries, on the chosen theme. */
export function followTheme(): void {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

  function tellEngines(): void {
    const { theme } = useTheme.getState()
    for (const client of Object.values(useClients.getState()))
      client.notify('terminal.setTheme', TERMINAL_THEMES[theme])
  }

  function update(): void {
    const chosen = useEngine.getState().hosts[LOCAL]?.settingsFile?.settings.theme ?? 'system'
    const theme = chosen === 'system' ? (systemIsDark.matches ? 'dark' : 'light') : chosen
    if (document.documentElement.dataset.theme === theme) return
    document.documentElement.dataset.theme = theme
    useTheme.setState({ theme })
    tellEngines()
  }

  systemIsDark.addEventListener('change', update)
  useEngine.subscribe(update)
  useClients.subscribe(tellEngines)
  update()
}
