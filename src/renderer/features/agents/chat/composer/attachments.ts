import { create } from 'zustand'
import type { Image } from '@shared/chat'
import { IMAGE_TYPES } from '@shared/choices'
import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { attempt } from '@/ui/overlays'
import { loadImages, saveImages } from './image-shelf'

/** The unsent images of each session, and of each new task. */
export const useAttachments = create<Record<string, Image[]>>(() => ({}))

export const imagesOf = (id: string): Image[] => useAttachments.getState()[id] ?? []

/** A draft is the same in every window, and so are its images. */
const otherWindows = new BroadcastChannel('images')
otherWindows.addEventListener('message', ({ data: id }: MessageEvent<string>) => {
  if (id in useAttachments.getState())
    attempt(async () => useAttachments.setState({ [id]: await loadImages(id) }))
})

export function setImages(id: string, images: Image[]): void {
  useAttachments.setState({ [id]: images })
  attempt(() => saveImages(id, images).then(() => otherWindows.postMessage(id)))
}

export async function restoreImages(id: string): Promise<void> {
  if (id in useAttachments.getState()) return
  const kept = await loadImages(id)
  useAttachments.setState((all) => (id in all ? all : { [id]: kept }))
}

export const imageTypeOf = ({ type }: File): Image['mimeType'] | undefined =>
  IMAGE_TYPES.find((known) => known === type)

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.addEventListener('load', () => resolve((reader.result as string).replace(/^.*?,/, '')))
    reader.addEventListener('error', () => reject(new Error(`${file.name} could not be read.`)))
    reader.readAsDataURL(file)
  })
}

function checkRoom(id: string, { size }: File): void {
  const images = imagesOf(id)
  if (images.length >= LIMITS.promptImages)
    throw new Error(`A message may have ${LIMITS.promptImages} images at most.`)
  if (images.reduce((sum, { data }) => sum + data.length * 0.75, size) > LIMITS.imageBytes)
    throw new Error(`The images of a message may be ${formatBytes(LIMITS.imageBytes)} at most.`)
}

export async function attachImage(id: string, file: File): Promise<void> {
  const mimeType = imageTypeOf(file)
  if (!mimeType || file.size === 0) throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image.`)
  checkRoom(id, file)
  const data = await base64Of(file)
  setImages(id, [...imagesOf(id), { mimeType, data }])
}
