import { isAgent } from '@shared/agents'
import type { Capability } from '@shared/chat'
import type { Session } from '@shared/model'
import type { Held } from '@/engine/store'
import { given } from '@/shell/commands/resolvers'
import { copyLink } from '@/shell/copy-link'
import type { Commands, Resolver } from '@/shell/feature'
import type { Zone } from '@/shell/layout/layout'
import { can, clearConversation, compactConversation, interrupt, switchMode } from './chat/controls'
import { queuePrompt } from './queue/PromptDialog'
import { focusedWorkspace, resumeSession, startSession, stopSession } from './sessions/actions'
import { focusedSession } from './sessions/navigation'

const sessionThat = (fits: (session: Session) => unknown) => (): Held<Session> | undefined =>
  [focusedSession()].find((session) => session && fits(session))

const sessionWith = (capability: Capability): (() => Held<Session> | undefined) =>
  sessionThat((session) => can(session, capability))

/** A chat has its composer, and a plain shell would run a prompt as a command. */
const isTerminalAgent = (session: Session): boolean =>
  session.mode === 'terminal' &&
  isAgent(session) &&
  session.state !== 'exited' &&
  session.state !== 'stopping'

const newShell = (zone: Zone): Resolver =>
  given(focusedWorkspace, (id) => startSession(id, { provider: 'shell' }, { zone }))

export const AGENT_COMMANDS = {
  'session.shell': newShell('center'),
  'session.splitRight': newShell('right'),
  'session.splitDown': newShell('bottom'),
  'session.copyLink': given(focusedSession, ({ id, host }) => copyLink({ kind: 'session', id, host })),
  'session.queue': given(sessionThat(isTerminalAgent), queuePrompt),
  'session.mode': given(sessionWith('switchMode'), switchMode),
  'session.compact': given(sessionWith('compact'), compactConversation),
  'session.clear': given(sessionWith('clear'), clearConversation),
  'session.interrupt': given(
    sessionThat(({ state }) => ['busy', 'waiting', 'unknown'].includes(state)),
    interrupt,
  ),
  'session.stop': given(
    sessionThat(({ state }) => state !== 'exited'),
    stopSession,
  ),
  'session.resume': given(
    sessionThat(({ state, guest, role }) => !role && (state === 'exited' || guest?.exited)),
    resumeSession,
  ),
} satisfies Commands
