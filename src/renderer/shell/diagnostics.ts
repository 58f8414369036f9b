import { engineOf } from '@/engine/connection'
import { desktop } from '@/ui/desktop'

/** With an `error` of the window's own, that is copied even if the engine does not answer. */
export async function copyDiagnostics(error?: unknown): Promise<void> {
  const asking = engineOf().call('system.diagnostics', {})
  if (error === undefined) return desktop.writeClipboard((await asking).text)
  const { text } = await asking.catch(() => ({ text: 'The engine did not answer.' }))
  const trace = error instanceof Error ? error.stack : JSON.stringify(error)
  // The page's address holds the user's name.
  await desktop.writeClipboard(`${text}\n\nIn the window:\n${trace?.replace(/\w+:\/\/\S+\//g, '')}`)
}
