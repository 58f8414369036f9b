import { useState } from 'react'
import type { ReactElement } from 'react'
import { machineName } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'

interface Props {
  host: string
  id: string
  onSave: (path: string) => Promise<void>
}

/** Asks for a path on a machine that the system's own dialog cannot show. */
export function ExportDialog({ host, id, onSave }: Props): ReactElement {
  const home = useEngine((state) => state.hosts[host]?.info.userHome)
  const [path, setPath] = useState(`${home}/conversation-${id.slice(-8)}.md`)
  return (
    <FormDialog title="Export as Markdown" action="Save" onSubmit={() => onSave(path.trim())}>
      <p className="text-soft">
        The file is written on {machineName(host)}, and replaces one of the same name.
      </p>
      <input
        aria-label="File"
        className="field"
        value={path}
        onChange={({ target }) => setPath(target.value)}
      />
    </FormDialog>
  )
}
