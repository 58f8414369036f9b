import * as agents from './agents'
import type { ModelServer } from './model-server'
import { isWine } from './world'
import type { World } from './world'

export interface RealAgent {
  label: string
  provider: string
  /** As the window names it. */
  name: string
  install: (world: World, model: ModelServer, trusted: string[]) => void
  /** What its approval dialog says, if it has one. */
  question?: string
  model?: string
}

const claude = { provider: 'claude', name: 'Claude Code', question: 'Do you want to proceed?' }
const codex = { provider: 'codex', name: 'Codex', question: 'Would you like to run' }
const opencode = { provider: 'opencode', name: 'OpenCode', question: 'Allow once', model: 'scripted/second' }

/** Codex does not start under Wine. */
export const CORE_AGENTS: RealAgent[] = [
  { ...claude, label: 'Claude Code', model: 'second', install: agents.installClaude },
  { ...codex, label: 'Codex', model: 'second', install: agents.installCodex },
].filter(({ provider }) => !isWine || provider !== 'codex')

export const OTHER_AGENTS: RealAgent[] = [
  { ...opencode, label: 'OpenCode 1', install: (world, model) => agents.installOpenCode(world, model, 1) },
  { ...opencode, label: 'OpenCode 2', install: (world, model) => agents.installOpenCode(world, model, 2) },
  {
    provider: 'gemini',
    name: 'Gemini CLI',
    label: 'Gemini CLI',
    question: 'Allow execution',
    model: 'gemini-2.5-pro',
    install: agents.installGemini,
  },
  {
    provider: 'copilot',
    name: 'Copilot CLI',
    label: 'Copilot CLI',
    question: 'Do you want to run',
    model: 'second',
    install: agents.installCopilot,
  },
  {
    provider: 'qwen',
    name: 'Qwen Code',
    label: 'Qwen Code',
    question: 'Allow execution',
    model: 'second',
    install: agents.installQwen,
  },
  { provider: 'pi', name: 'pi', label: 'pi', model: 'scripted/second', install: agents.installPi },
]

export const OLD_AGENTS: RealAgent[] = [
  {
    ...claude,
    label: 'old Claude Code',
    model: 'second',
    install: (...given) => agents.installClaude(...given, agents.more('claude-old/bin/claude.exe')),
  },
  {
    ...codex,
    label: 'old Codex',
    model: 'second',
    install: (...given) => agents.installCodex(...given, agents.more('codex-old/bin/codex.js')),
  },
]

/** It writes, so that every agent wants approval for it. */
export const LONG_COMMAND = '[[shell touch started && sleep 7001]]'
