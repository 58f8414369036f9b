import { hasFiles } from '@/engine/checkout'
import { offer } from '@/features/tasks/menu'
import type { Feature } from '@/shell/feature'
import { focusedTask } from '@/shell/store'
import { isBrowser } from '@/ui/desktop'
import { PageLayer } from './PageLayer'
import { PhoneOffer, PreviewOffer } from './PreviewOffer'
import { PreviewPane } from './PreviewPane'
import { PreviewTabLabel } from './PreviewTabLabel'
import { PREVIEW_RESOLVERS } from './commands'
import { followPages } from './follow'
import { newPreview, openPreview } from './tabs'

export const preview = {
  panes: {
    preview: {
      Pane: PreviewPane,
      Tab: PreviewTabLabel,
      exists: ({ taskId }, { tasks }) => !isBrowser && taskId in tasks,
    },
  },
  commands: PREVIEW_RESOLVERS,
  menus: {
    task: [{ order: 13, entries: offer('Open Preview', hasFiles, openPreview) }],
    newTab: [
      {
        order: 40,
        entries({ groupId }) {
          const task = focusedTask()
          if (!task || isBrowser) return []
          return [{ label: 'Preview', run: () => newPreview(task.id, '', { groupId, zone: 'center' }) }]
        },
      },
    ],
  },
  slots: {
    taskMarks: [{ order: 90, Part: PhoneOffer }],
    taskTools: [{ order: 39, Part: PreviewOffer }],
    background: [{ order: 90, Part: PageLayer }],
  },
  start: () => isBrowser || followPages(),
} satisfies Feature
