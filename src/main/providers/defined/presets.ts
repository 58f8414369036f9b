import type { AgentDefinition } from '@shared/settings'

const MODEL = ['--model', '{model}']

/** Other popular CLIs, as data. None of these is tested as the other agents are. */
export const PRESETS: AgentDefinition[] = [
  {
    id: 'copilot',
    name: 'Copilot CLI',
    command: 'copilot',
    install: 'npm install -g @github/copilot',
    // With `--continue`, it opens another worktree's conversation if this one has none.
    start: ['--session-id={conversation}'],
    prompt: ['--session-id={conversation}', '--interactive', '{prompt}'],
    model: MODEL,
    resume: ['--session-id={conversation}'],
  },
  {
    id: 'cursor',
    name: 'Cursor CLI',
    command: 'cursor-agent',
    prompt: ['{prompt}'],
    model: MODEL,
    resume: ['resume'],
  },
  {
    id: 'amp',
    name: 'Amp',
    command: 'amp',
    install: 'npm install -g @ampcode/cli',
    resume: ['threads', 'continue'],
  },
  {
    id: 'aider',
    name: 'Aider',
    command: 'aider',
    install: 'pipx install aider-chat',
    model: MODEL,
    resume: ['--restore-chat-history'],
  },
  {
    id: 'goose',
    name: 'Goose',
    command: 'goose',
    // Without a name, it resumes the newest session of any folder.
    start: ['session', '--name', '{conversation}'],
    prompt: ['run', '--name', '{conversation}', '--interactive', '--text', '{prompt}'],
    resume: ['session', '--resume', '--name', '{conversation}'],
  },
  {
    id: 'qwen',
    name: 'Qwen Code',
    command: 'qwen',
    install: 'npm install -g @qwen-code/qwen-code',
    prompt: ['--prompt-interactive={prompt}'],
    model: MODEL,
    resume: ['--continue'],
  },
  { id: 'droid', name: 'Droid', command: 'droid', prompt: ['{prompt}'] },
]
