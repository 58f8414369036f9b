import { stripVTControlCharacters } from 'node:util'
import { messageOf } from '@shared/errors'
import { MiB } from '@shared/limits'
import { oneLine } from '@shared/text'
import { withChanges, withoutMarkers } from '../../../processes/environment'
import type { Environment, EnvironmentChanges } from '../../../processes/environment'
import type { Processes } from '../../../processes/processes'
import { withoutSecrets } from '../../../processes/secrets'
import { carryOver } from './carry-over'
import type { Folders } from './carry-over'
import { direnv } from './direnv'
import { mise } from './mise'
import { repeatPythonLayout } from './python-layout'
import { findUp } from './tool'
import type { Ask, Tool } from './tool'

/** Where both are used, `.envrc` has the last word. */
const TOOLS = [mise, direnv]
const TIMEOUT_SECONDS = 120
const PROBLEM_LENGTH = 400

export interface Place extends Folders {
  /** Muster's own variables, which an `.envrc` may read. */
  env: Environment
  owner?: string
  isSandboxed?: boolean
  signal?: AbortSignal
}

export interface FolderEnvironment {
  changes: EnvironmentChanges
  problems: string[]
}

const isConfigured = ({ files }: Tool, { source, checkout }: Folders): boolean =>
  [source, checkout].some((folder) => findUp(folder, files))

/** It starts no process. */
export const mayHaveEnvironment = (folders: Folders): boolean =>
  TOOLS.some((tool) => isConfigured(tool, folders))

export const isEnvironmentProblem = (text: string): boolean =>
  TOOLS.some(({ name }) => text.startsWith(`${name}: `))

function asking(
  processes: Processes,
  program: string,
  { owner, signal }: Place,
  env: EnvironmentChanges,
): Ask {
  return async (cwd, args, more) => {
    const { code, ended, stdout, stderr } = await processes.run({
      label: 'folder-environment',
      command: [program, ...args],
      cwd,
      env: { ...env, ...more },
      owner,
      signal,
      timeoutMs: TIMEOUT_SECONDS * 1000,
      maxBytes: 8 * MiB,
      // Such as a key agent, whose socket is among the variables.
      keepDescendants: true,
    })
    if (ended === 'timeout') throw new Error(`It did not finish within ${TIMEOUT_SECONDS} s.`)
    const remarks = stripVTControlCharacters(stderr.toString()).split(/\r?\n/).filter(Boolean)
    return { passed: code === 0, stdout: stdout.toString(), remarks }
  }
}

/**
 * What mise and direnv add to the user's environment for a checkout. They run in the user's own folder, on the
 * files that the user allowed there, so nothing that an agent wrote is run, and the result is carried over.
 */
export async function loadFolderEnvironment(processes: Processes, place: Place): Promise<FolderEnvironment> {
  const { source, checkout, owner, signal } = place
  const login = (await processes.environment()).env
  const inSource: EnvironmentChanges = {}
  const changes: EnvironmentChanges = {}
  const problems: string[] = []

  for (const tool of TOOLS) {
    // mise may be what provides direnv, so its PATH counts.
    const program =
      isConfigured(tool, place) && (await processes.find(tool.name, source, withChanges(login, inSource)))
    if (!program) continue
    const say = (problem: string): void =>
      void problems.push(
        `${tool.name}: ${oneLine(withoutSecrets(problem, withChanges(login, inSource)), PROBLEM_LENGTH)}`,
      )
    try {
      const ask = asking(processes, program, place, { ...inSource, ...place.env })
      const isInherited = Boolean(login[tool.marker])
      const loaded = await tool.load(ask, place, isInherited)
      const isInPlace = loaded.isCheckouts || source === checkout
      // In an inherited PATH, the project's folders are the tool's doing too.
      const own = isInPlace ? loaded.changes : carryOver(loaded.changes, isInherited ? {} : login, place)
      Object.assign(inSource, loaded.changes)
      Object.assign(changes, own)
      if (loaded.problem) say(loaded.problem)
      const [usersPython, ownPython] = [loaded.changes.VIRTUAL_ENV, own.VIRTUAL_ENV]
      if (usersPython && ownPython)
        await repeatPythonLayout(processes, [usersPython, ownPython], { cwd: source, owner, signal })
    } catch (error) {
      signal?.throwIfAborted()
      say(`The folder’s environment could not be loaded. ${messageOf(error)}`)
    }
  }
  const kept = withoutMarkers(withChanges({}, changes), [])
  const wanted = Object.entries(changes).filter(([name, value]) => value === null || name in kept)
  return { changes: Object.fromEntries(wanted), problems }
}
