import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { isHere } from '@/engine/host-names'
import type { Held } from '@/engine/store'
import type { MenuEntry } from '@/ui/Menu'
import { desktop } from '@/ui/desktop'

/** What can be done with any file or folder. */
export const pathEntries = (task: Held<Task>, path: string): MenuEntry[] => [
  { label: 'Copy Path', run: () => desktop.writeClipboard(path) },
  ...(isHere(task.host)
    ? [
        {
          label: 'Open in Your Own Editor',
          run: () => engineOf(task).call('review.openInEditor', { taskId: task.id, path }),
        },
      ]
    : []),
]
