import { useEffect } from 'react'
import type { ReactElement } from 'react'
import { localHost, shortPath } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import { PagedDialog } from '@/ui/PagedDialog'
import { settingsPages } from '../registry'

export function SettingsDialog({ page, topic }: { page?: string; topic?: string }): ReactElement {
  useEffect(() => {
    // After the dialog has placed the keyboard itself.
    const frame = requestAnimationFrame(() =>
      document.querySelector<HTMLElement>(`[data-setting="${topic}"] :is(input, textarea, button)`)?.focus(),
    )
    return () => cancelAnimationFrame(frame)
  }, [topic])
  const { path, problems } = useEngine((state) => localHost(state).settingsFile)
  return (
    <PagedDialog
      title="Settings"
      pages={Object.fromEntries(settingsPages().map(({ name, Page }) => [name, <Page key={name} />]))}
      firstPage={page}
      problems={problems}
      footer={`Saved in ${shortPath(path, LOCAL)}`}
    />
  )
}
