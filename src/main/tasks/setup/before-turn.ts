import { stripVTControlCharacters } from 'node:util'
import { KiB } from '@shared/limits'
import { asList, oneLine } from '@shared/text'
import type { Step } from '../../sessions/preparation'
import type { TaskContext } from '../context'
import type { ProjectConfigs } from './project-config'
import { shellScript } from './shell-script'

const TIMEOUT_MINUTES = 5
const LONGEST_OUTPUT_BYTES = 64 * KiB

/** The step that runs the project's `beforeTurn` command, if it has one. Its output is added to the prompt. */
export function beforeTurnStep(
  { store, processes, environments, sandboxes }: TaskContext,
  configs: ProjectConfigs,
  sessionId: string,
): Step | undefined {
  const {
    cwd,
    taskId,
    projectId = store.projects.all().find(({ path }) => path === cwd)?.id,
  } = store.sessions.get(sessionId)
  if (!projectId) return undefined
  const { config, isTrusted } = configs.read(projectId)
  const commands = asList(config.beforeTurn)
  if (commands.length === 0) return undefined

  return {
    label: `Before the turn: ${commands.join(' && ')}`,
    async run(signal) {
      if (!isTrusted)
        return {
          notice:
            'The beforeTurn command was not run, because muster.json has not been trusted in its present form.',
        }
      if (taskId && store.tasks.get(taskId).isUnread)
        return { notice: 'The beforeTurn command was not run, because this code comes from a fork.' }
      const { stdout, stderr, truncated, ended, code } = await processes.run({
        label: 'before-turn',
        owner: taskId,
        ...(await sandboxes.around({
          command: shellScript(commands, process.platform, { isQuiet: true }),
          cwd,
          env: {
            ...(await environments.forCommand({ cwd, taskId }, { signal })),
            MUSTER_SESSION_ID: sessionId,
          },
        })),
        timeoutMs: TIMEOUT_MINUTES * 60_000,
        maxBytes: LONGEST_OUTPUT_BYTES,
        signal,
      })
      const output = stripVTControlCharacters(stdout.toString()).trim()
      if (ended === 'timeout')
        throw new Error(`The beforeTurn command did not finish within ${TIMEOUT_MINUTES} minutes.`)
      if (code !== 0) {
        const words = oneLine((stripVTControlCharacters(stderr.toString()).trim() || output).slice(-400), 400)
        throw new Error(
          `The beforeTurn command failed${code ? ` with code ${code}` : ''}${words ? `: ${words}` : '.'}`,
        )
      }
      return {
        context:
          output && `Output of the project's beforeTurn command${truncated ? ' (cut)' : ''}:\n${output}`,
      }
    },
  }
}
