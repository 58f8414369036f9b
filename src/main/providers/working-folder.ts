import { realpathSync } from 'node:fs'
import { isFolder } from '../store/files'

/**
 * What an agent started in `cwd` takes for its working folder, and files its conversations under. Outside Windows
 * that has links resolved, such as /tmp on macOS, and is spelled as on the disk.
 */
export const workingFolder = (cwd: string): string =>
  process.platform !== 'win32' && isFolder(cwd) ? realpathSync.native(cwd) : cwd

/** Gemini CLI and Qwen Code put it in lower case on Windows. */
export const foldedWorkingFolder = (cwd: string): string =>
  process.platform === 'win32' ? cwd.toLowerCase() : workingFolder(cwd)
