import { claude } from './claude'
import { codex } from './codex'
import { custom } from './custom'
import type { Provider } from './provider'
import { shell } from './shell'

/** In the order that the window lists them. */
export const PROVIDERS: readonly Provider[] = [claude, codex, shell, custom]

/** How a program is read when no provider recognises it. */
export const FALLBACK_PROVIDER = custom
