import type { ReactElement } from 'react'
import { messageOf } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import type { ChangedFile } from '@shared/review'
import { formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { Loading } from '@/ui/Loading'
import { PictureDiff } from '@/ui/diff/PictureDiff'
import type { Picture } from '@/ui/diff/PictureDiff'
import { useRefreshed } from '@/ui/use-refreshed'
import { PICTURE_HEIGHT } from './sections'
import type { Changes } from './store'

interface Props {
  task: Held<Task>
  changes: Changes
  file: ChangedFile
  /** It takes the whole height of the diff. */
  fills: boolean
}

/** What the diff has below a file's header. */
const ROOM = 'max(220px, 100cqh - 48px)'

async function readPicture(task: Held<Task>, tree: string, path: string): Promise<Picture> {
  const { mimeType, bytes, data } = await engineOf(task).call('review.image', { taskId: task.id, tree, path })
  if (data === undefined)
    return { bytes, problem: `Over ${formatBytes(LIMITS.imageBytes)}, which is too large to show.` }
  const image = new Image()
  image.src = `data:${mimeType};base64,${data}`
  return image.decode().then(
    () => ({ bytes, drawing: { source: image.src, width: image.naturalWidth, height: image.naturalHeight } }),
    () => ({ bytes, problem: 'This is no picture that can be drawn.' }),
  )
}

/** A picture as it was and as it is, kept current. */
export function Pictures({ task, changes: { from, to }, file, fills }: Props): ReactElement {
  const { path, oldPath = path, status, version } = file
  const connection = useEventCount(task, () => false)
  const read = (tree: string, own: string): Promise<Picture> =>
    readPicture(task, tree, own).catch((error: unknown) => ({ problem: messageOf(error) }))
  const { value } = useRefreshed(path, [from, version, oldPath, connection].join(), () =>
    Promise.all([
      status === 'added' ? undefined : read(from, oldPath),
      status === 'deleted' ? undefined : read(to, path),
    ]),
  )
  return (
    <div className="flex flex-col" style={{ height: fills ? ROOM : `min(${PICTURE_HEIGHT}px, ${ROOM})` }}>
      {value ? (
        <PictureDiff path={path} before={value[0]} after={value[1]} />
      ) : (
        <Loading>Reading the picture…</Loading>
      )}
    </div>
  )
}
