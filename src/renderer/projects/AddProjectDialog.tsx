import { useState } from 'react'
import type { ReactElement } from 'react'
import { desktop } from '../desktop'
import { engineOf } from '../engine/connection'
import { updateDraft } from '../new-task/draft'
import { Button } from '../ui/Button'
import { FormDialog } from '../ui/FormDialog'
import { attempt } from '../ui/overlays'

export function AddProjectDialog(): ReactElement {
  const [path, setPath] = useState('')

  async function add(): Promise<void> {
    // File managers put quotes around a copied path.
    const { project } = await engineOf().call('projects.add', {
      path: path.trim().replace(/^(["'])(.*)\1$/, '$2'),
    })
    updateDraft({ projectId: project.id })
  }

  return (
    <FormDialog title="Add a project" action="Add project" isDisabled={!path.trim()} onSubmit={add}>
      <p className="text-soft">
        Choose a git repository, and each task gets its own worktree and branch. Any other folder works too.
      </p>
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
