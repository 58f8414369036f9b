// Which windows there are, where they stand and what they show. Nothing here needs Electron.
import { z } from 'zod'
import { oneLine } from '@shared/text'
import { FIRST_WINDOW, MOST_WINDOWS } from '@shared/windows'

const TITLE_LENGTH = 80

const idSchema = z.string().regex(/^[\w-]{1,40}$/)
const boundsSchema = z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() })
const placesSchema = z.array(z.string().max(200)).max(1000)

export const showingSchema = z.object({
  title: z.string().transform((title) => oneLine(title, TITLE_LENGTH)),
  places: placesSchema,
  beside: placesSchema,
  isGeneral: z.boolean(),
})

const recordSchema = z.object({
  id: idSchema,
  bounds: boundsSchema.optional().catch(undefined),
  isMaximised: z.boolean().optional(),
  showing: showingSchema.optional().catch(undefined),
})
const listSchema = z.object({ windows: z.array(recordSchema).min(1), closed: z.array(idSchema) })

export type Bounds = z.infer<typeof boundsSchema>
export type WindowRecord = z.infer<typeof recordSchema>
/** `windows` is never empty, and starts with the one that was used last. `closed` have yet to be cleared away. */
export type WindowList = z.infer<typeof listSchema>

/** While there was only one window, the file held its bounds and nothing else. */
export function parseWindowList(stored: unknown): WindowList {
  const list = listSchema.safeParse(stored).data
  if (!list)
    return { windows: [{ id: FIRST_WINDOW, bounds: boundsSchema.safeParse(stored).data }], closed: [] }
  const windows = [...new Map(list.windows.map((one) => [one.id, one])).values()].slice(0, MOST_WINDOWS)
  return { windows, closed: list.closed.filter((id) => windows.every((one) => one.id !== id)) }
}

/** The window that has a place, or else one that is not set aside for something else. */
export function windowFor(windows: WindowRecord[], place = ''): WindowRecord | undefined {
  return (
    windows.find(({ showing }) => showing?.places.includes(place)) ??
    windows.find(({ showing }) => showing?.beside.includes(place)) ??
    windows.find(({ showing }) => showing?.isGeneral) ??
    windows[0]
  )
}

/** By id. A lone window has just the app's name. Numbers go by id, so they stay put as the focus moves. */
export function titlesOf(windows: WindowRecord[]): Map<string, string> {
  const titles = new Map<string, string>()
  for (const { id, showing } of windows.toSorted((a, b) => a.id.localeCompare(b.id))) {
    const plain = windows.length > 1 && showing?.title ? `${showing.title} – Muster` : 'Muster'
    let title = plain
    for (let number = 2; [...titles.values()].includes(title); number++) title = `${plain} (${number})`
    titles.set(id, title)
  }
  return titles
}
