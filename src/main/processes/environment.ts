import { posix } from 'node:path'

export type Environment = Record<string, string>
/** `null` removes a variable. */
export type EnvironmentChanges = Record<string, string | null>

export const withChanges = (env: Environment, changes: EnvironmentChanges = {}): Environment =>
  Object.fromEntries(
    Object.entries({ ...env, ...changes }).filter((entry): entry is [string, string] => entry[1] !== null),
  )

/** Set by Electron, its tools, an AppImage or an outer Muster, and wrong for anything that Muster starts. */
const HOST_VARIABLES =
  /^(ELECTRON_(?!MIRROR|CUSTOM_|CACHE|BUILDER_).*|NODE_ENV_ELECTRON_VITE|NODE_CHANNEL_.*|NO_SANDBOX|CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP|APPIMAGE|APPDIR|ARGV0|OWD|MUSTER_(TREE|HOOK_.*|SESSION_ID|TASK_.*|PROJECT_PATH|PORT.*|RESOLVING_ENVIRONMENT))$/i

/** These describe the terminal or shell that Muster was started from. */
const TERMINAL_VARIABLES =
  /^(TMUX|TMUX_PANE|STY|WINDOW|WINDOWID|TERMCAP|COLUMNS|LINES|SHLVL|PWD|OLDPWD|_|TERM_PROGRAM.*|TERM_SESSION_ID|LC_TERMINAL.*|VTE_VERSION|WT_SESSION|ZELLIJ(_SESSION_NAME|_PANE_ID)?|(KITTY|ITERM|WEZTERM|GHOSTTY|ALACRITTY|KONSOLE|VSCODE)_.*)$/

/** Left by a git hook or alias that started Muster; they would aim every git command at that repository. */
const GIT_VARIABLES =
  /^GIT_(DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|QUARANTINE_PATH|GRAFT_FILE|SHALLOW_FILE|NAMESPACE|CONFIG)$/

const SEARCH_PATHS = /^(PATH|LD_LIBRARY_PATH|XDG_DATA_DIRS|GSETTINGS_SCHEMA_DIR)$/i

export function withoutMarkers(env: NodeJS.ProcessEnv, agentMarkers: readonly string[]): Environment {
  const isMarker = (name: string): boolean =>
    agentMarkers.includes(name) ||
    [HOST_VARIABLES, TERMINAL_VARIABLES, GIT_VARIABLES].some((kind) => kind.test(name))
  return Object.fromEntries(
    Object.entries(env).filter(
      (entry): entry is [string, string] => entry[1] !== undefined && !isMarker(entry[0]),
    ),
  )
}

/** The engine's own environment as the user would have had it, before Electron, npm or an agent added to it. */
export function scrub(
  inherited: NodeJS.ProcessEnv,
  agentMarkers: readonly string[],
  platform: NodeJS.Platform,
): Environment {
  const { APPDIR: mount, npm_lifecycle_event: npmScript, ORIGINAL_XDG_CURRENT_DESKTOP: desktop } = inherited
  const delimiter = platform === 'win32' ? ';' : ':'
  const isForeign = (folder: string): boolean =>
    Boolean(mount && `${folder}/`.startsWith(posix.join(mount, '/'))) ||
    Boolean(npmScript && /node_modules[\\/]\.bin$|node-gyp-bin$/.test(folder))

  const env: Environment = {}
  for (const [name, value] of Object.entries(withoutMarkers(inherited, agentMarkers))) {
    if (name === 'NODE_ENV' || (npmScript && /^(npm_.*|INIT_CWD|NODE|COLOR)$/.test(name))) continue
    if (!SEARCH_PATHS.test(name)) {
      env[name] = value
      continue
    }
    const folders = value.split(delimiter).filter((folder) => folder && !isForeign(folder))
    // Windows spells it `Path`. Its names ignore case, but the keys of this object do not.
    if (folders.length > 0) env[name.toUpperCase()] = folders.join(delimiter)
  }
  if (desktop) env.XDG_CURRENT_DESKTOP = desktop
  return env
}
