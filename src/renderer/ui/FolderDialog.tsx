import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { desktop } from '../desktop'
import { Button } from './Button'
import { FormDialog } from './FormDialog'
import { attempt } from './overlays'

interface Props {
  title: string
  action: string
  onChoose: (path: string) => Promise<unknown>
  children: ReactNode
}

export function FolderDialog({ title, action, onChoose, children }: Props): ReactElement {
  const [path, setPath] = useState('')
  // File managers put quotes around a copied path.
  const unquoted = path.trim().replace(/^(["'])(.*)\1$/, '$2')
  return (
    <FormDialog title={title} action={action} isDisabled={!unquoted} onSubmit={() => onChoose(unquoted)}>
      <p className="wrap-anywhere text-soft">{children}</p>
      <div className="flex gap-2">
        <input
          aria-label="Folder"
          placeholder="~/code/my-project"
          className="field"
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        <Button
          className="h-8"
          onClick={() => attempt(async () => setPath((await desktop.chooseFolder()) ?? path))}
        >
          Browse…
        </Button>
      </div>
    </FormDialog>
  )
}
