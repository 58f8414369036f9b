import { flushSync } from 'react-dom'
import type { TypedKey } from '@shared/desktop'
import { LOCAL, useEngine } from '@/engine/store'
import { updateDraft, useDraft } from '@/features/start/new-task/draft'
import { desktop } from '@/ui/desktop'

export const promptField = (): HTMLTextAreaElement | null => document.querySelector('textarea')

const edit = (change: (prompt: string) => string): void =>
  flushSync(() => updateDraft({ prompt: change(useDraft.getState().prompt) }))

/** A start needs them. If they never come, the form says so. */
const AGENTS_WITHIN_MS = 2000

function agentsFound(): Promise<void> {
  return new Promise((resolve) => {
    function look(): void {
      if (useEngine.getState().hosts[LOCAL]?.providers) finish()
    }
    const unsubscribe = useEngine.subscribe(look)
    function finish(): void {
      unsubscribe()
      resolve()
    }
    setTimeout(finish, AGENTS_WITHIN_MS)
    look()
  })
}

async function replay(key: TypedKey): Promise<void> {
  if (key === 'erase') return edit((prompt) => prompt.replace(/.$/su, ''))
  if (key !== 'send') {
    const text = key === 'paste' ? await desktop.readClipboard() : key.text
    return edit((prompt) => prompt + text)
  }
  await agentsFound()
  promptField()?.dispatchEvent(
    new KeyboardEvent('keydown', { key: 'Enter', bubbles: true, cancelable: true }),
  )
}

/** The form is drawn once for a run of characters, so that a busy machine catches up with the typing. */
function joined(keys: TypedKey[]): TypedKey[] {
  const runs: TypedKey[] = []
  for (const key of keys) {
    const last = runs.at(-1)
    if (typeof key === 'object' && typeof last === 'object')
      runs.splice(-1, 1, { text: last.text + key.text })
    else runs.push(key)
  }
  return runs
}

/**
 * The main process holds keys back until this finds none waiting. A key that reaches the page directly
 * overtakes any message, so it must not come before all the earlier ones are in the prompt.
 */
export async function takeTypedAhead(): Promise<void> {
  // Chromium drops the keys for a page that it has not drawn yet.
  for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame)
  for (let keys = await desktop.takeTypedAhead(); keys.length > 0; keys = await desktop.takeTypedAhead())
    for (const key of joined(keys)) await replay(key)
}
