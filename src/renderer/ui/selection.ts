import { desktop } from './desktop'

export const selectedText = (): string | undefined => getSelection()?.toString() || undefined

export async function copySelection(): Promise<void> {
  const text = selectedText()
  if (text) await desktop.writeClipboard(text)
}

export const isTextField = (target: EventTarget | null): boolean =>
  target instanceof Element && target.matches('input, textarea:not(.xterm-helper-textarea)')
