export const KiB = 1024
export const MiB = 1024 * KiB

/** Every size that the contract refuses to exceed. docs/protocol.md lists them for users. */
export const LIMITS = {
  messageBytes: 16 * MiB,
  batchCalls: 100,
  /** Input that a program has not read yet, per terminal. */
  pendingInputBytes: 4 * MiB,
  /** A first prompt travels as one argument, and Linux allows 128 KiB for each. */
  promptBytes: 120_000,
  laterPromptBytes: 1 * MiB,
  queuedPrompts: 50,
  backlogTasks: 5000,
  tasksAtOnce: 1000,
  /** For each task. */
  dependencies: 100,
  /** Of all agents together, while they are held. */
  proposedTasks: 100,
  schedules: 100,
  /** So that all of them fit one message. */
  scheduledTaskBytes: 128 * KiB,
  promptImages: 8,
  /** For all the images of a prompt together. */
  imageBytes: 8 * MiB,
  fileBytes: 8 * MiB,
  /** A text file that is opened or saved in a task. */
  editedBytes: 4 * MiB,
  /** Files with unsaved edits, for each task. */
  drafts: 100,
  listedFiles: 200_000,
  folderEntries: 50_000,
  pathsAtOnce: 500,
  fileWatches: 64,
  queryLength: 1000,
  searchMatches: 2000,
  /** For each of a command's two streams. */
  commandOutputBytes: 1 * MiB,
  commandsAtOnce: 64,
  titleLength: 200,
  pathLength: 4096,
  columns: 1000,
  rows: 500,
  pageSize: 2000,
  configFileBytes: 1 * MiB,
  configDepth: 32,
  clientStateLength: 2 * MiB,
} as const
