import { memo } from 'react'
import type { ReactElement } from 'react'
import { Dialog } from '../ui/Dialog'
import { openDialog } from '../ui/overlays'

interface Props {
  name: string
  mimeType: string
  /** Base64. */
  data: string
}

export const Thumbnail = memo(function Thumbnail({ name, mimeType, data }: Props): ReactElement {
  const source = `data:${mimeType};base64,${data}`
  const enlarge = (): void =>
    openDialog(
      <Dialog title={name} isTitleHidden className="w-max">
        <img src={source} alt={name} className="min-h-0 object-contain" />
      </Dialog>,
    )
  return (
    <button type="button" className="block overflow-hidden rounded-md border" onClick={enlarge}>
      <img src={source} alt={name} draggable={false} className="h-16 max-w-40 min-w-16 object-cover" />
    </button>
  )
})
