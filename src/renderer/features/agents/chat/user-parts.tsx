import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { Button } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { useLoaded } from '@/ui/use-loaded'
import { Thumbnail } from './Thumbnail'
import type { UserParts } from './items/Item'
import { RewindButtons } from './rewind/RewindButtons'

interface Props {
  id: string
  host: string
  itemId: string
  index: number
}

function SentImage({ host, ...which }: Props): ReactElement {
  const { value, error } = useLoaded(`${which.itemId} ${which.index}`, () =>
    engineOf({ host }).call('chat.image', which),
  )
  if (!value) return <span className="flex h-16 items-center">{error}</span>
  return <Thumbnail name={`Image ${which.index + 1}`} mimeType={value.mimeType} data={value.base64} />
}

export const userParts = (id: string, host: string): UserParts => ({
  images: (item) =>
    Array.from({ length: item.images ?? 0 }, (_, index) => (
      <SentImage key={index} id={id} host={host} itemId={item.id} index={index} />
    )),
  actions: (item) => <RewindButtons id={id} item={item} />,
  retry: (item) => (
    <Button
      className="h-6! text-ink"
      onClick={() => attempt(() => engineOf({ host }).call('chat.retry', { id, itemId: item.id }))}
    >
      Retry
    </Button>
  ),
})
