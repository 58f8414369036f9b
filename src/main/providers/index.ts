import { claude } from './claude'
import { codex } from './codex'
import { copilot } from './copilot'
import { custom } from './custom'
import { demo } from './demo'
import { BACKLOG, FILES, SCRIPTS } from './demo/script'
import { gemini } from './gemini'
import { opencode } from './opencode'
import { pi } from './pi'
import type { Provider } from './provider'
import { qwen } from './qwen'
import { shell } from './shell'
import { zot } from './zot'

/** In the order that the window lists them. */
export const PROVIDERS: readonly Provider[] = [
  claude,
  codex,
  opencode,
  gemini,
  copilot,
  qwen,
  pi,
  zot,
  shell,
  custom,
  demo,
]

/** How a program is read when no provider recognises it. */
export const FALLBACK_PROVIDER = custom

export const DEMO = { provider: demo.id, files: FILES, backlog: BACKLOG, prompts: Object.keys(SCRIPTS) }
