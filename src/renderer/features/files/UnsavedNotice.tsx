import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import { useEngine } from '@/engine/store'
import { Button } from '@/ui/Button'
import { Notice } from '@/ui/Notice'
import { useAction } from '@/ui/use-action'
import { saveAll } from './buffers/buffers'
import { useUnsavedPaths } from './buffers/unsent'

const NAMED = 3

/** A dialog is given its task once, when it opens. */
const usePathsNow = ({ id }: Task): string[] => useUnsavedPaths(useEngine(({ tasks }) => tasks[id]))

/** "Your unsaved edits to …", if there are any. */
export function useUnsavedPhrase(task: Task): string | undefined {
  const paths = usePathsNow(task)
  return paths.length > 0 ? `Your unsaved edits to ${someOf(paths, NAMED)}` : undefined
}

interface Props {
  task: Task
  /** With this, it offers to save them. */
  onSaved?: (path: string) => void
}

/** For an action that takes a task's files, and so only what is saved. */
export function UnsavedNotice({ task, onSaved }: Props): ReactElement | null {
  const edits = useUnsavedPhrase(task)
  const { run, isRunning, error } = useAction()
  if (!edits) return null
  return (
    <Notice kind="warning">
      <div className="flex items-start gap-2">
        <p className="min-w-0 flex-1">
          {edits} are left out. {error}
        </p>
        {onSaved && (
          <Button className="h-6!" aria-busy={isRunning} onClick={() => run(() => saveAll(task.id, onSaved))}>
            Save and include
          </Button>
        )}
      </div>
    </Notice>
  )
}
