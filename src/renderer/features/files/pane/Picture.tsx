import { clsx } from 'clsx'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { Empty } from '@/ui/Empty'
import { Loading } from '@/ui/Loading'
import { useRefreshed } from '@/ui/use-refreshed'
import { useWatch } from '../use-watch'

/** Shows where an image is transparent. */
const CHECKERED =
  'bg-[repeating-conic-gradient(var(--color-selected)_0_25%,transparent_0_50%)] bg-size-[16px_16px]'

/** As an image, an SVG runs no script and loads nothing. */
export async function loadImage(task: Held<Task>, path: string): Promise<{ source: string; bytes: number }> {
  const { mimeType, base64, bytes } = await engineOf(task).call('files.image', { taskId: task.id, path })
  return { source: `data:${mimeType};base64,${base64}`, bytes }
}

export function Picture({
  path,
  source,
  bytes,
}: {
  path: string
  source: string
  bytes: number
}): ReactElement {
  const [seen, setSeen] = useState<{ source: string; size?: string }>()
  const [isWhole, setWhole] = useState(false)
  if (seen?.source === source && !seen.size)
    return (
      <Empty title="This image cannot be shown" text={`${path} is damaged, or is not what its name says.`} />
    )
  return (
    <div className="flex h-full flex-col">
      <div data-scroller tabIndex={0} className="flex min-h-0 flex-1 overflow-auto p-6 outline-none">
        <img
          src={source}
          alt={path}
          draggable={false}
          className={clsx('m-auto', CHECKERED, isWhole ? 'max-w-none' : 'max-h-full')}
          onLoad={({ currentTarget: image }) =>
            setSeen({ source, size: `${image.naturalWidth} × ${image.naturalHeight}` })
          }
          onError={() => setSeen({ source })}
        />
      </div>
      <p className="flex shrink-0 items-center justify-center gap-3 pb-2 text-xs text-faint tabular-nums">
        <span>{seen?.size}</span>
        <span>{formatBytes(bytes)}</span>
        <button
          type="button"
          className="rounded px-1 text-soft hover:text-ink"
          onClick={() => setWhole(!isWhole)}
        >
          {isWhole ? 'Fit to pane' : 'Actual size'}
        </button>
      </p>
    </div>
  )
}

/** It follows the disk. */
export function ImageFile({ task, path }: { task: Held<Task>; path: string }): ReactElement {
  const [looks, setLooks] = useState(0)
  useWatch(task, [path], () => setLooks((count) => count + 1))
  const { value, error } = useRefreshed(looks > 0 ? path : '', looks, () => loadImage(task, path))
  if (error && !(value && task.isStale)) return <Empty title="This image cannot be shown" text={error} />
  return value ? <Picture path={path} {...value} /> : <Loading>Reading the image…</Loading>
}
