import { useRef } from 'react'
import type { ReactElement } from 'react'
import { imageTypeOf } from '@shared/image-types'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { LostBar } from '@/features/hosts/LostBar'
import type { PaneProps } from '@/shell/feature'
import { openDialog } from '@/ui/overlays'
import type { FileTab } from '../open'
import { ImageFile } from './Picture'
import { hasPreview } from './Preview'
import { SendDialog } from './SendDialog'
import { TextFile } from './TextFile'
import { Toolbar } from './Toolbar'
import { usePane } from './use-pane'

function ImagePane({ task, tab, isFocused }: PaneProps<FileTab> & { task: Held<Task> }): ReactElement {
  const { id, path } = tab
  const content = useRef<HTMLDivElement>(null)
  usePane(id, isFocused, {
    focus: () => content.current?.focus(),
    content: path,
    commands: { send: () => openDialog(<SendDialog task={task} excerpt={{ path, isUnsaved: false }} />) },
  })
  return (
    <div data-file={id} className="flex h-full flex-col">
      <Toolbar task={task} tab={tab} commands={['file.send']} />
      <LostBar host={task.host} consequence="This image may be out of date." />
      <div ref={content} data-file-content tabIndex={-1} className="min-h-0 flex-1 outline-none">
        <ImageFile task={task} path={path} />
      </div>
    </div>
  )
}

export default function FilePane(props: PaneProps<FileTab>): ReactElement | null {
  const { taskId, path } = props.tab
  const task = useEngine((state) => state.tasks[taskId])
  if (!task) return null
  return imageTypeOf(path) && !hasPreview(path) ? (
    <ImagePane task={task} {...props} />
  ) : (
    <TextFile task={task} {...props} />
  )
}
