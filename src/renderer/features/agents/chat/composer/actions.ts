import type { Session } from '@shared/model'
import { mentionOf } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { isHere, machineName } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { desktop } from '@/ui/desktop'
import { can } from '../controls'
import { attachImage, imageTypeOf, imagesOf, setImages } from './attachments'
import { draftOf, joinDrafts, setDraft, setUnderWay } from './drafts'

/** The composer is free at once, and gets the message back if the engine does not take it. */
export async function sendDraft(session: Held<Session>, steer: boolean): Promise<void> {
  const { id } = session
  const [text, images] = [draftOf(id), imagesOf(id)]
  if (!text.trim() && images.length === 0) return
  setDraft(id, '')
  if (images.length > 0) setImages(id, [])
  const unsubscribe = useEngine.subscribe(({ sessions }) => sessions[id]?.isStale && setUnderWay(id, text))
  try {
    await engineOf(session).call('sessions.prompt', { id, text: text.trimEnd(), images, steer })
  } catch (error) {
    setDraft(id, joinDrafts(text, draftOf(id)))
    if (images.length > 0) setImages(id, [...images, ...imagesOf(id)])
    throw error
  } finally {
    unsubscribe()
    setUnderWay(id, '')
  }
}

interface Recipient extends Pick<Held<Session>, 'id' | 'host' | 'cwd' | 'name'> {
  takesImages: boolean
  changeText: (change: (text: string) => string) => void
}

/** Images are attached, and other files mentioned by their paths. */
export async function giveFiles(recipient: Recipient, files: File[]): Promise<void> {
  const { id, host, cwd, name, takesImages, changeText } = recipient
  for (const file of files) {
    const path = isHere(host) && desktop.pathOfFile(file)
    if (path && !(imageTypeOf(file) && takesImages)) {
      const isInside = path.startsWith(cwd) && /[\\/]/.test(path.charAt(cwd.length))
      changeText(
        (text) => text.replace(/\S$/, '$& ') + mentionOf(isInside ? path.slice(cwd.length + 1) : path),
      )
    } else if (!isHere(host) && !imageTypeOf(file))
      throw new Error(`${file.name} is not on ${machineName(host)}, and only images can be attached.`)
    else if (takesImages) await attachImage(id, file)
    else throw new Error(`${name} takes no images here.`)
  }
}

export const addFiles = (session: Held<Session>, files: File[]): Promise<void> =>
  giveFiles(
    {
      ...session,
      takesImages: can(session, 'images'),
      changeText: (change) => setDraft(session.id, change(draftOf(session.id))),
    },
    files,
  )
