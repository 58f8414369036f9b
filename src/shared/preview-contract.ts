import { z } from 'zod'
import { id, images } from './fields'
import { LIMITS } from './limits'
import { method, once } from './method'
import { deliverySchema } from './model'

export const listenerSchema = z.object({ port: z.number(), pid: z.number(), name: z.string() })
export type Listener = z.infer<typeof listenerSchema>

/** What a task serves, and showing it to an agent. */
export const previewMethods = {
  /** The TCP ports that a task's processes listen on, its own range first. An agent's own control port is left out. */
  'processes.ports': method({ taskId: id }, { listeners: z.array(listenerSchema) }),
  /** Prompts an agent of a task, resuming it if need be. One that takes no images gets them as files, which the prompt names. */
  'sessions.show': method(
    { id, text: z.string().max(LIMITS.laterPromptBytes), images, ...once },
    { sessionId: z.string(), delivery: deliverySchema },
  ),
}
