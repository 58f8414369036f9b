import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { isHere } from '@/engine/host-names'
import { Button } from '@/ui/Button'
import { FormDialog } from '@/ui/FormDialog'
import { desktop } from '@/ui/desktop'
import { attempt } from '@/ui/overlays'

interface Props {
  title: string
  action: string
  /** The machine that has the folder. */
  host: string
  /** Goes between the field and the buttons. */
  footer?: ReactNode
  onChoose: (path: string) => Promise<unknown>
  children: ReactNode
}

export function FolderDialog({ title, action, host, footer, onChoose, children }: Props): ReactElement {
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
          autoCapitalize="off"
          className="field"
          value={path}
          onChange={({ target }) => setPath(target.value)}
        />
        {isHere(host) && (
          <Button
            className="h-8"
            onClick={() => attempt(async () => setPath((await desktop.chooseFolder()) ?? path))}
          >
            Browse…
          </Button>
        )}
      </div>
      {footer}
    </FormDialog>
  )
}
