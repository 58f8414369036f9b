import { memo } from 'react'
import type { ReactElement } from 'react'
import { Dialog } from '@/ui/Dialog'
import { openDialog } from '@/ui/overlays'

interface Props {
  name: string
  mimeType: string
  /** Base64. */
  data: string
  /** In a dialog, which another would replace. */
  isStill?: boolean
}

export const Thumbnail = memo(function Thumbnail({ name, mimeType, data, isStill }: Props): ReactElement {
  const source = `data:${mimeType};base64,${data}`
  const enlarge = (): void =>
    openDialog(
      <Dialog title={name} isTitleHidden className="w-max">
        <img src={source} alt={name} className="min-h-0 object-contain" />
      </Dialog>,
    )
  return (
    <button
      type="button"
      className="block overflow-hidden rounded-md border"
      disabled={isStill}
      onClick={enlarge}
    >
      <img src={source} alt={name} draggable={false} className="h-16 max-w-40 min-w-16 object-cover" />
    </button>
  )
})
