import { createContext } from 'react'

/** Whether the conversation's link is lost, so that what was under way may no longer be. */
export const IsStale = createContext(false)
