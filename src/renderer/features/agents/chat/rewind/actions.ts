import type { Image, UserItem } from '@shared/chat'
import type { Params } from '@shared/contract'
import type { Session } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { toast } from '@/ui/overlays'
import { imagesOf, setImages } from '../composer/attachments'
import { draftOf, joinDrafts, setDraft } from '../composer/drafts'

export async function rewindChat(
  session: Held<Session>,
  how: Omit<Params<'chat.rewind'>, 'id'>,
): Promise<void> {
  const { note } = await engineOf(session).call('chat.rewind', { id: session.id, ...how })
  if (note) toast(note)
}

export async function undoRewind(session: Held<Session>): Promise<void> {
  const { note } = await engineOf(session).call('chat.undoRewind', { id: session.id })
  if (note) toast(note)
}

/** Puts a message in the composer again, before whatever that holds. */
export async function takeUp(
  session: Held<Session>,
  { id: itemId, text, images = 0 }: UserItem,
): Promise<void> {
  const { id } = session
  setDraft(id, joinDrafts(text, draftOf(id)))
  const sent = await Promise.all(
    Array.from({ length: images }, async (_, index): Promise<Image> => {
      const { mimeType, base64 } = await engineOf(session).call('chat.image', { id, itemId, index })
      return { mimeType: mimeType as Image['mimeType'], data: base64 }
    }),
  )
  if (sent.length > 0) setImages(id, [...sent, ...imagesOf(id)])
}
