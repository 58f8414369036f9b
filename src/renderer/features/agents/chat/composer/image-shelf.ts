// Unsent images are too large for the engine's client state, so the page keeps them itself.
import type { Image } from '@shared/chat'
import { useEngine } from '@/engine/store'

const SHELF = 'images'
/** Begins the key of images that belong to no session yet. */
export const FOR_NEW_TASK = 'new-task '

const settled = <Value>(request: IDBRequest<Value>): Promise<Value> =>
  new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result))
    request.addEventListener('error', () => reject(request.error))
  })

const isWanted = (id: string): boolean => id.startsWith(FOR_NEW_TASK) || id in useEngine.getState().sessions

async function open(): Promise<IDBDatabase> {
  const opening = indexedDB.open('drafts')
  opening.addEventListener('upgradeneeded', () => opening.result.createObjectStore(SHELF))
  const opened = await settled(opening)
  const images = opened.transaction(SHELF, 'readwrite').objectStore(SHELF)
  for (const id of await settled(images.getAllKeys())) if (!isWanted(id as string)) images.delete(id)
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
  const kept = await shelf()
  await settled<unknown>((images.length > 0 ? kept.put(images, id) : kept.delete(id)) as IDBRequest<unknown>)
}
