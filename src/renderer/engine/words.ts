import { joinWords, splitWords } from '@shared/words'
import { LOCAL, useEngine } from './store'

const platformOf = (host: string): string | undefined => useEngine.getState().hosts[host]?.info?.platform

/** A typed command, as the system of its host reads it. */
export const split = (text: string, host = LOCAL): string[] => splitWords(text, platformOf(host))
export const join = (words: readonly string[]): string => joinWords(words, platformOf(LOCAL))
