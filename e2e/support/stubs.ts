// Pieces of bash for scripts that stand in for an agent.
import { join } from 'node:path'
import type { World } from './world'

export const status = (fields: string) => `printf '\\033]7501;${fields}\\033\\\\';`
export const title = (text: string) => `printf '\\033]0;${text}\\007';`
export const waitForKey = 'read -rsn1;'

export function hook(event: string, fields: object = {}, url = '$MUSTER_HOOK_URL'): string {
  return `echo '${JSON.stringify({ hook_event_name: event, ...fields })}' | MUSTER_HOOK_URL=${url} "$MUSTER_HOME/run/hook";`
}

/** Ignores HUP and TERM, with a child in a new session and another that also has no parent and no environment. */
export const STUBBORN = `trap '' HUP TERM; setsid sleep 7001 & (env -i setsid /bin/sleep 7002 & read -r) ; echo orphaned; exec sleep 7003`

/** The command of `prompt-stub.cjs`, and what it has had submitted. */
export function promptStub(world: World, ...traits: string[]) {
  const log = world.path('submitted')
  return {
    log,
    command: ['node', join(import.meta.dirname, 'prompt-stub.cjs'), log, ...traits],
    submitted: (): any[] =>
      world
        .read(log)
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
  }
}
