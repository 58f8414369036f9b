import { homedir } from 'node:os'
import { startChild } from './child'
import type { Child, ChildSpec } from './child'
import { withChanges } from './environment'
import type { Environment, EnvironmentChanges } from './environment'
import { findExecutable } from './executable'
import { resolveLoginEnvironment } from './login-environment'
import type { LoginEnvironment } from './login-environment'
import { run } from './run'
import type { RunResult, RunSpec } from './run'
import type { Trees } from './trees'
import { withStoredPath } from './windows/stored-path'

/** `env` changes the user's environment. */
type InUserEnvironment<Spec> = Omit<Spec, 'env'> & { env?: EnvironmentChanges }

/** Starts programs in the user's own environment, under supervision. */
export class Processes {
  private login: Promise<LoginEnvironment>

  constructor(
    readonly trees: Trees,
    private readonly agentMarkers: readonly string[],
    private readonly startedFromTerminal: boolean,
  ) {
    this.login = resolveLoginEnvironment(trees, agentMarkers, startedFromTerminal)
  }

  environment(): Promise<LoginEnvironment> {
    return this.login
  }

  /** Picks up what an installer has added to the shell's files, or to the registry. Launches meanwhile use what was known. */
  async refreshEnvironment(): Promise<void> {
    const login = await resolveLoginEnvironment(this.trees, this.agentMarkers, this.startedFromTerminal)
    this.login = Promise.resolve(process.platform === 'win32' ? { env: withStoredPath(login.env) } : login)
  }

  async find(name: string, cwd = homedir(), env?: Environment): Promise<string | undefined> {
    return findExecutable(name, { ...(await this.login).env, ...env }, cwd)
  }

  async start(spec: InUserEnvironment<ChildSpec>): Promise<Child> {
    return startChild(this.trees, { ...spec, env: withChanges((await this.login).env, spec.env) })
  }

  async run(spec: InUserEnvironment<RunSpec>): Promise<RunResult> {
    return run(this.trees, { ...spec, env: withChanges((await this.login).env, spec.env) })
  }
}
