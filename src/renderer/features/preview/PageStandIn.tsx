import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Listener } from '@shared/preview-contract'
import { LOCAL, useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { runningIn } from '@/features/tasks/processes/actions'
import { runCommand } from '@/shell/commands/run'
import { Button } from '@/ui/Button'
import { Empty } from '@/ui/Empty'
import { onPort, portOf, siteOf } from './address'
import { describeFailure } from './failures'
import { reload } from './pages'
import type { Page } from './pages'
import { goTo } from './tabs'
import type { PreviewTab } from './tabs'

const MOST_OTHER_PORTS = 4

interface Props {
  tab: PreviewTab
  task: Held<Task>
  page?: Page
  listeners?: Listener[]
}

/** Says why there is no page. */
export function PageStandIn({ tab, task, page, listeners }: Props): ReactElement {
  const isRunning = useEngine((state) => runningIn(state, task.id) !== undefined)
  const url = page?.url ?? tab.url
  const { failure, isLoading = true } = page?.state ?? {}
  const port = portOf(url)
  const retry = url && <Button onClick={() => reload(tab.id)}>Try again</Button>

  if (task.isStale)
    return <Empty title="Its machine is not connected" text="The page is loaded as soon as that is back." />
  if (page?.problem)
    return (
      <Empty title={`${siteOf(url)} could not be shown`} text={page.problem}>
        {retry}
      </Empty>
    )
  if (url && !failure)
    return (
      // A quick load shows nothing in between.
      <div className="h-full transition-[visibility] delay-300 starting:invisible">
        {isLoading ? (
          <Empty title="Loading" text={`Waiting for ${siteOf(url)} to answer.`} />
        ) : (
          <Empty title="Nothing was loaded" text={`${siteOf(url)} has shown no page.`}>
            {retry}
          </Empty>
        )}
      </div>
    )

  const { title, text } = failure
    ? describeFailure(failure, url, {
        isListening: listeners?.some((one) => one.port === port) ?? false,
        isForwarded: task.host !== LOCAL,
      })
    : { title: 'Nothing is listening yet' }
  if (text)
    return (
      <Empty title={title} text={text}>
        {retry}
      </Empty>
    )
  return (
    <div className="h-full transition-[visibility] delay-150 starting:invisible">
      <Empty
        title={title}
        text={`${isRunning ? 'The Run command is going.' : 'Start this task’s server.'} The page then opens by itself.`}
      >
        {!isRunning && (
          <Button look="primary" onClick={() => runCommand('task.run')}>
            Run
          </Button>
        )}
        {listeners?.slice(0, MOST_OTHER_PORTS).map((other) => (
          <Button key={other.port} onClick={() => goTo(tab.id, onPort(url, other.port))}>
            Go to port {other.port}
          </Button>
        ))}
        {retry}
      </Empty>
    </div>
  )
}
