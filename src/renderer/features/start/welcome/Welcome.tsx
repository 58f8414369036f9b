import { FolderPlus, History, Play } from 'lucide-react'
import type { ReactElement } from 'react'
import { runCommand } from '@/shell/commands/run'
import { FrameTools } from '@/shell/windows/FrameTools'
import { Button } from '@/ui/Button'
import { Logo } from '@/ui/Logo'
import { AgentList } from './AgentList'

export function Welcome(): ReactElement {
  return (
    <main className="flex min-h-0 flex-1 overflow-y-auto">
      <div className="title-bar fixed inset-x-0 top-0 flex h-11 items-center pr-(--controls-right)">
        <FrameTools />
      </div>
      <div className="m-auto flex w-165 max-w-full flex-col gap-8 px-6 py-10">
        <div>
          <Logo />
          <h1 className="mt-5 text-2xl font-semibold tracking-tight">Welcome to Muster</h1>
          <p className="mt-2 text-base text-soft">
            Run coding agents side by side, each in its own git worktree. One look tells you who is working,
            who is done and who needs you.
          </p>
          <div className="mt-5 flex gap-2 phone:flex-wrap">
            <Button look="primary" autoFocus className="h-8 px-3" onClick={() => runCommand('project.add')}>
              <FolderPlus />
              Add a project
            </Button>
            <Button className="h-8 px-3" onClick={() => runCommand('app.demo')}>
              <Play />
              Try a demo
            </Button>
            <span className="self-center text-xs text-faint">The demo needs no agent and no account.</span>
            <Button look="quiet" className="ml-auto h-8" onClick={() => runCommand('go.history')}>
              <History />
              History
            </Button>
          </div>
        </div>
        <AgentList />
      </div>
    </main>
  )
}
