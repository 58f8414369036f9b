// Pieces of bash for scripts that stand in for an agent.

export const status = (fields: string) => `printf '\\033]7501;${fields}\\033\\\\';`
export const title = (text: string) => `printf '\\033]0;${text}\\007';`
export const waitForKey = 'read -rsn1;'

export function hook(event: string, fields: object = {}, url = '$MUSTER_HOOK_URL'): string {
  return `echo '${JSON.stringify({ hook_event_name: event, ...fields })}' | MUSTER_HOOK_URL=${url} "$MUSTER_HOME/run/hook";`
}

/** Ignores HUP and TERM, with a child in a new session and another that also has no parent and no environment. */
export const STUBBORN = `trap '' HUP TERM; setsid sleep 7001 & (env -i setsid /bin/sleep 7002 & read -r) ; echo orphaned; exec sleep 7003`
