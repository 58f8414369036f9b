import { create } from 'zustand'
import { Emitter } from '@shared/emitter'
import { engineOf } from '@/engine/connection'
import { persist } from '@/engine/persist'
import { useEngine } from '@/engine/store'

export interface PromptEdit {
  sessionId: string
  id: string
  text: string
  /** It was in line before the edit paused it, and goes back there if the edit is given up. */
  wasQueued: boolean
}

/** The queued prompt that is being edited. It outlives the window, since the prompt stays paused meanwhile. */
export const usePromptEdit = create<{ edit: PromptEdit | null }>(() => ({ edit: null }))

/** A window was closed in mid-edit, and this one has the edit now. */
export const editInherited = new Emitter()

function inherit({ edit }: { edit?: PromptEdit | null }): void {
  if (!edit) return
  if (!usePromptEdit.getState().edit) {
    usePromptEdit.setState({ edit })
    return editInherited.emit()
  }
  // With an edit of its own under way, the text goes into the prompt, which stays paused.
  const { sessionId, id, text } = edit
  const session = useEngine.getState().sessions[sessionId]
  if (session && text.trim())
    engineOf(session).notify('prompts.update', { sessionId, id, text, paused: true })
}

export const restorePromptEdit = (): Promise<void> =>
  persist('window.promptEdit', usePromptEdit, undefined, { inherit })
