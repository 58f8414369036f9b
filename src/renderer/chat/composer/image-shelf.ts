// Unsent images are too large for the engine's client state, so the page keeps them itself.
import type { Image } from '@shared/chat'
import { useEngine } from '../../engine/store'

const SHELF = 'images'

const settled = <Value>(request: IDBRequest<Value>): Promise<Value> =>
  new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result))
    request.addEventListener('error', () => reject(request.error))
  })

async function open(): Promise<IDBDatabase> {
  const opening = indexedDB.open('drafts')
  opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore(SHELF))
  const opened = await settled(opening)
  const images = opened.transaction(SHELF, 'readwrite').objectStore(SHELF)
  for (const id of await settled(images.getAllKeys()))
    if (!((id as string) in useEngine.getState().sessions)) images.delete(id)
  return opened
}

let database: Promise<IDBDatabase> | undefined

async function shelf(): Promise<IDBObjectStore> {
  return (await (database ??= open())).transaction(SHELF, 'readwrite').objectStore(SHELF)
}

export async function loadImages(id: string): Promise<Image[]> {
  return ((await settled((await shelf()).get(id))) as Image[] | undefined) ?? []
}

export async function saveImages(id: string, images: Image[]): Promise<void> {
  await settled((await shelf()).put(images, id))
}
