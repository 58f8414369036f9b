import { X } from 'lucide-react'
import { useEffect } from 'react'
import type { ReactElement } from 'react'
import { IconButton } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { Thumbnail } from '../Thumbnail'
import { restoreImages, setImages, useAttachments } from './attachments'

export function AttachedImages({
  id,
  className = '',
  isStill,
}: {
  id: string
  className?: string
  isStill?: boolean
}): ReactElement | null {
  const images = useAttachments((all) => all[id])
  useEffect(() => attempt(() => restoreImages(id)), [id])
  if (!images?.length) return null
  return (
    <div className={`flex shrink-0 gap-2 overflow-x-auto ${className}`}>
      {images.map((image, index) => (
        <div key={index} className="relative shrink-0">
          <Thumbnail name={`Attached image ${index + 1}`} {...image} isStill={isStill} />
          <IconButton
            label={`Remove image ${index + 1}`}
            className="absolute top-0.5 right-0.5 size-5! border bg-raised!"
            onClick={() => setImages(id, images.toSpliced(index, 1))}
          >
            <X />
          </IconButton>
        </div>
      ))}
    </div>
  )
}
