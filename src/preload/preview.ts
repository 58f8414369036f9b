import { contextBridge, ipcRenderer } from 'electron'
import { PREVIEW_CALL_CHANNEL, PREVIEW_EVENT_CHANNEL } from '@shared/preview'
import type { PageEvent, PreviewBridge } from '@shared/preview'

export function exposePreview(): void {
  contextBridge.exposeInMainWorld('preview', {
    async call(name, ...args) {
      const { result, problem } = await ipcRenderer.invoke(PREVIEW_CALL_CHANNEL, name, ...args)
      if (problem !== undefined) throw new Error(problem)
      return result
    },
    onEvent: (listener) =>
      void ipcRenderer.on(PREVIEW_EVENT_CHANNEL, (_, page: number, event: PageEvent) =>
        listener(page, event),
      ),
  } satisfies PreviewBridge)
}
