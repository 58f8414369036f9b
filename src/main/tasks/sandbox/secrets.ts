// What a sandbox keeps out of sight. docs/security.md repeats it.
import { join } from 'node:path'
import type { Environment } from '../../processes/environment'
import { userHome } from '../../providers/user-home'
import { expandHome } from '../../store/home'

const IN_HOME = [
  ['.ssh', '.gnupg', '.password-store', '.netrc', '.git-credentials', '.vault-token', '.pgpass', '.my.cnf'],
  ['.aws', '.azure', '.oci', '.kube', '.docker', '.terraform.d', '.pulumi', '.fly', '.wrangler'],
  ['.npmrc', '.yarnrc.yml', '.pypirc', '.gem/credentials', '.m2/settings.xml', '.gradle/gradle.properties'],
  ['.cargo/credentials', '.cargo/credentials.toml', '.bundle/config', '.cache/huggingface/token'],
  ['.claude.json', '.gemini', '.qwen', '.copilot', '.pi', '.local/share/opencode'],
  // People export keys there, and type them into commands.
  ['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile', '.bash_history', '.zsh_history'],
  ['.local/share/fish', '.local/share/keyrings', '.local/share/kwalletd', '.mozilla'],
  ['Library/Keychains', 'Library/Cookies', 'Library/Safari'],
  ['Google/Chrome', 'Firefox', 'BraveSoftware', 'Microsoft Edge', 'Arc'].map(
    (name) => `Library/Application Support/${name}`,
  ),
].flat()
const IN_CONFIG = [
  ['gh', 'glab-cli', 'hub', 'git/credentials', 'github-copilot', 'opencode', 'op', 'sops', 'fish'],
  ['gcloud', 'doctl', 'rclone', 'containers/auth.json', 'pip', 'pypoetry/auth.toml', 'Muster'],
  ['google-chrome', 'chromium', 'BraveSoftware', 'microsoft-edge'],
].flat()
/** Each moves one of those elsewhere. */
const PATH_VARIABLES = [
  ['GH_CONFIG_DIR', 'GNUPGHOME', 'PASSWORD_STORE_DIR', 'NETRC', 'NPM_CONFIG_USERCONFIG', 'DOCKER_CONFIG'],
  ['AWS_SHARED_CREDENTIALS_FILE', 'AWS_CONFIG_FILE', 'AWS_WEB_IDENTITY_TOKEN_FILE', 'AZURE_CONFIG_DIR'],
  ['CLOUDSDK_CONFIG', 'GOOGLE_APPLICATION_CREDENTIALS', 'KUBECONFIG'],
].flat()
/** Both agents run helpers of their own from these folders, so they cannot be hidden whole. */
const AGENT_HOMES = [
  {
    variable: 'CLAUDE_CONFIG_DIR',
    usual: '.claude',
    names: ['.credentials.json', '.claude.json', 'settings.json', 'backups', 'history.jsonl', 'projects'],
  },
  {
    variable: 'CODEX_HOME',
    usual: '.codex',
    names: ['auth.json', '.credentials.json', 'config.toml', 'history.jsonl', 'sessions', 'shell_snapshots'],
  },
]

const SECRET_VARIABLE =
  /(^|_)(TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|AUTH|PAT|APIKEY|KEY$|KEY_ID$)(_|$)|(TOKEN|PASSWORD)$|^(MUSTER_HOOK_URL|ANTHROPIC_CUSTOM_HEADERS)$/i

/** `environments` are the user's, and each profile's on top of that. */
export function keyPaths(environments: Environment[]): string[] {
  const paths = environments.flatMap((env) => {
    const home = userHome(env)
    const named = (variable: string): string[] =>
      (env[variable]?.split(':') ?? [])
        .map((path) => expandHome(path, home))
        .filter((path) => path[0] === '/')
    return [
      ...IN_HOME.map((name) => join(home, name)),
      ...[join(home, '.config'), ...named('XDG_CONFIG_HOME')].flatMap((folder) =>
        IN_CONFIG.map((name) => join(folder, name)),
      ),
      ...PATH_VARIABLES.flatMap(named),
      ...AGENT_HOMES.flatMap(({ variable, usual, names }) =>
        [join(home, usual), ...named(variable)].flatMap((folder) => names.map((name) => join(folder, name))),
      ),
    ]
  })
  return [...new Set(paths)].filter((path) => !path.startsWith('/dev/'))
}

export const isSecretVariable = (name: string): boolean => SECRET_VARIABLE.test(name)
