import { randomUUID } from 'node:crypto'
import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isAgent } from '@shared/agents'
import type { Image } from '@shared/chat'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Store } from '../store/store'
import { reachesState } from './await-state'
import { saveImages, withMentions } from './prompt-images'
import { checkText } from './prompt-queue'
import type { Sessions } from './sessions'

/** A chat agent says whether it takes images as it starts. */
const START_PATIENCE_MS = 15_000
/** More than can wait in a queue, so none is gone before its prompt is sent. */
const KEPT_PROMPTS = 2 * LIMITS.queuedPrompts

interface Needed {
  store: Store
  sessions: Sessions
  tasksFolder: string
}

/** Prompts an agent with images, in whichever way it can take them. */
export async function showImages(
  { store, sessions, tasksFolder }: Needed,
  id: string,
  text: string,
  images: Image[],
): Promise<Result<'sessions.show'>> {
  checkText(text, images)
  const session = store.sessions.get(id)
  if (!session.taskId || !isAgent(session))
    throw new MusterError('unsupported', 'That session is not an agent of a task.')
  await sessions.ensureRunning(id)
  if (session.mode === 'chat')
    await reachesState(store, id, ({ state }) => state !== 'starting', START_PATIENCE_MS)
  const { mode, capabilities } = store.sessions.get(id)
  if (images.length === 0 || (mode === 'chat' && capabilities?.includes('images')))
    return { sessionId: id, delivery: (await sessions.prompt(id, text, { images })).delivery }

  // Beside the images of a first prompt, which an agent may have been allowed to read.
  const shelf = join(tasksFolder, session.taskId, 'images', 'shown', id)
  const folder = join(shelf, `${Date.now()}-${randomUUID().slice(0, 8)}`)
  try {
    const { delivery } = await sessions.prompt(id, withMentions(text, saveImages(folder, images)))
    return { sessionId: id, delivery }
  } catch (error) {
    rmSync(folder, { recursive: true, force: true })
    throw error
  } finally {
    dropOldest(shelf)
  }
}

function dropOldest(shelf: string): void {
  try {
    for (const name of readdirSync(shelf).sort().slice(0, -KEPT_PROMPTS))
      rmSync(join(shelf, name), { recursive: true })
  } catch {
    // They go with their task in any case.
  }
}
