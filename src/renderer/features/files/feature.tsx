import { Suspense, lazy } from 'react'
import type { Task } from '@shared/model'
import { hasFiles } from '@/engine/checkout'
import type { Held } from '@/engine/store'
import { provideFileLinks } from '@/features/agents/file-links'
import { offer } from '@/features/tasks/menu'
import { given, taskThat } from '@/shell/commands/resolvers'
import type { Feature, Resolver } from '@/shell/feature'
import { openDialog } from '@/ui/overlays'
import { FileTabLabel, closeFile } from './FileTabLabel'
import { FilesButton, UnsavedMark } from './TitleParts'
import { pruneBuffers, saveAll, startBuffers } from './buffers/buffers'
import { restoreUnsent, unsavedPathsOf } from './buffers/unsent'
import { linksIn } from './links'
import { focusedFile } from './open'
import { fileControls } from './pane/controls'
import type { FileControls } from './pane/controls'
import { FilesPanel } from './panel/FilesPanel'
import { FILES_ID, revealFile, showFiles, showSearch, toggleTree } from './panel/show'
import { FileGroup, QuickOpen } from './quick-open/QuickOpen'
import { pruneFilesView, restoreFilesView } from './store'

// The editor and its grammars stay out of start-up.
const FilePane = lazy(() => import('./pane/FilePane'))

const inPane =
  (name: keyof FileControls): Resolver =>
  () =>
    fileControls.get(focusedFile()?.id ?? '')?.[name]

const hasUnsavedFiles = (task: Task): boolean => hasFiles(task) && unsavedPathsOf(task).length > 0

const quickOpen = (task: Held<Task>): void => openDialog(<QuickOpen taskId={task.id} />)

export const files = {
  panes: {
    file: {
      Pane: (props) => (
        <Suspense>
          <FilePane {...props} />
        </Suspense>
      ),
      Tab: FileTabLabel,
      exists: ({ taskId }, { tasks }) => taskId in tasks,
      close: closeFile,
    },
  },
  panels: { [FILES_ID]: { Content: FilesPanel, appliesTo: hasFiles } },
  commands: {
    'file.open': given(taskThat(hasFiles), quickOpen),
    'file.tree': given(taskThat(hasFiles), toggleTree),
    'file.search': given(taskThat(hasFiles), showSearch),
    'file.reveal': given(focusedFile, revealFile),
    'file.save': inPane('save'),
    'file.saveAll': given(taskThat(hasUnsavedFiles), ({ id }) => saveAll(id)),
    'file.revert': inPane('revert'),
    'file.line': inPane('line'),
    'file.send': inPane('send'),
    'file.preview': inPane('preview'),
    'file.wrap': inPane('wrap'),
  },
  menus: { task: [{ order: 11, entries: offer('Show Files', hasFiles, (task) => showFiles(task, 'tree')) }] },
  slots: {
    palette: [{ order: 45, Part: FileGroup }],
    taskMarks: [{ order: 30, Part: UnsavedMark }],
    taskTools: [{ order: 45, Part: FilesButton }],
  },
  restore() {
    provideFileLinks(linksIn)
    return Promise.all([restoreFilesView(), restoreUnsent()])
  },
  start: startBuffers,
  prune(exists) {
    pruneFilesView(exists)
    pruneBuffers(exists)
  },
} satisfies Feature
