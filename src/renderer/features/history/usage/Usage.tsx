import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Tally } from '@shared/transcripts'
import { engineOf } from '@/engine/connection'
import { machineName } from '@/engine/host-names'
import { useSetting } from '@/engine/selectors'
import { Empty } from '@/ui/Empty'
import { Segmented } from '@/ui/Segmented'
import { formatCost, formatTokens, tokensOf } from '@/ui/format'
import { useRefreshed } from '@/ui/use-refreshed'
import { HistoryBar } from '../HistoryBar'
import { IndexProgress } from '../IndexProgress'
import { IndexingOff } from '../IndexingOff'
import { useHistory } from '../store'
import { useIndexedTenths, useWatch } from '../watch'
import { DayChart, Legend, ShareChart } from './Charts'
import { RateLimits } from './RateLimits'
import { UsageTable } from './UsageTable'
import { everyDay, startOfPeriod } from './days'

const PERIODS = { Today: 1, '7 days': 7, '30 days': 30, '90 days': 90, 'All time': undefined }
const GROUPINGS = { Day: 'byDay', Project: 'byProject', Task: 'byTask', Model: 'byModel' } as const

const namesOf = <Name extends string>(table: Record<Name, unknown>): Name[] => Object.keys(table) as Name[]

function Totals({ total }: { total: Tally }): ReactElement {
  const figures = {
    Tokens: formatTokens(tokensOf(total)),
    Input: formatTokens(total.inputTokens),
    Output: formatTokens(total.outputTokens),
    ...(total.costUsd !== undefined && { 'Cost, where reported': formatCost(total.costUsd) }),
  }
  return (
    <dl className="flex flex-wrap gap-x-12 gap-y-2 phone:gap-x-8">
      {Object.entries(figures).map(([name, figure]) => (
        <div key={name}>
          <dt className="text-xs text-faint">{name}</dt>
          <dd className="text-xl font-semibold tabular-nums">{figure}</dd>
        </div>
      ))}
    </dl>
  )
}

export function Usage(): ReactElement {
  const host = useHistory((state) => state.host)
  const [period, setPeriod] = useState<keyof typeof PERIODS>('30 days')
  const [grouping, setGrouping] = useState<keyof typeof GROUPINGS>('Day')
  const isIndexing = useSetting('indexing', host)
  const days = PERIODS[period]
  const revision = `${useWatch(host, isIndexing)} ${useIndexedTenths(host)}`
  const { value, error } = useRefreshed(isIndexing ? `${host} ${period}` : '', revision, async () =>
    engineOf({ host }).call('usage.summary', {
      since: days && startOfPeriod(days, new Date()).getTime(),
      // The period and the chart are in this window's days, wherever the engine is.
      timeZone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    }),
  )

  function report(): ReactElement {
    if (!isIndexing) return <IndexingOff host={host} />
    if (error) return <Empty title="Usage could not be read" text={error} />
    if (!value || (value.indexing && tokensOf(value.total) === 0))
      return <p className="m-auto text-faint">Counting…</p>
    if (tokensOf(value.total) === 0)
      return (
        <Empty
          title="No tokens in this period"
          text={`They are counted from the conversations that agents store on ${machineName(host)}.`}
        />
      )
    const groups = value[GROUPINGS[grouping]]
    return (
      <>
        <Totals total={value.total} />
        <RateLimits host={host} limits={value.limits} />
        <div className="flex flex-col gap-2">
          {grouping === 'Day' ? (
            <DayChart days={everyDay(groups, days, new Date())} />
          ) : (
            <ShareChart name={grouping.toLowerCase()} groups={groups} />
          )}
          <Legend />
        </div>
        <UsageTable
          name={grouping}
          groups={grouping === 'Day' ? groups.toReversed() : groups}
          total={value.total}
        />
      </>
    )
  }

  return (
    <>
      <HistoryBar page="usage" />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="mx-auto flex min-h-full max-w-220 flex-col gap-6 px-6 py-5 phone:px-3">
          <div className="flex flex-wrap justify-between gap-2">
            <Segmented
              label="Group by"
              choices={namesOf(GROUPINGS)}
              value={grouping}
              onChange={setGrouping}
            />
            <Segmented label="Period" choices={namesOf(PERIODS)} value={period} onChange={setPeriod} />
          </div>
          {report()}
        </div>
      </div>
      {isIndexing && <IndexProgress host={host} />}
    </>
  )
}
