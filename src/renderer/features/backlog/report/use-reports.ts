import { useEffect, useState } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '@shared/errors'
import { ableHosts } from '@/engine/backlog'
import { useClients } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { HostReport } from './sections'

/** A burst of changes costs one report. */
const REST_MS = 300

type Answer = { report?: HostReport; error?: string }

interface Reports {
  reports: HostReport[]
  failures: { host: string; error: string }[]
  isLoading: boolean
}

/** Each host's report, kept current. A slow host delays no other. Without `spanMs`, it is of what is unread. */
export function useReports(spanMs: number | undefined): Reports {
  const hosts = useEngine(useShallow(ableHosts))
  const clients = useClients()
  const [answers, setAnswers] = useState<Record<string, Answer>>({})

  useEffect(() => {
    function follow(host: string): () => void {
      const client = clients[host]
      let timer: number | undefined
      let isWanted = true
      async function load(): Promise<void> {
        timer = undefined
        const answer: Answer | undefined = await client
          ?.call('report.get', { since: spanMs && Date.now() - spanMs })
          .then(
            (report) => ({ report: { ...report, host } }),
            (error: unknown) => ({ error: messageOf(error) }),
          )
        if (isWanted && answer) setAnswers((others) => ({ ...others, [host]: answer }))
      }
      let loading = load()
      const unsubscribe = client?.on('event', ({ type }) => {
        if (/^(task|timeline|backlog|schedules)\.|^reload$/.test(type))
          timer ??= window.setTimeout(() => (loading = loading.then(load)), REST_MS)
      })
      return () => {
        isWanted = false
        clearTimeout(timer)
        unsubscribe?.()
      }
    }
    const stops = hosts.map(follow)
    return () => stops.forEach((stop) => stop())
  }, [hosts, clients, spanMs])

  return {
    reports: hosts.flatMap((host) => answers[host]?.report ?? []),
    failures: hosts.flatMap((host) => (answers[host]?.error ? { host, error: answers[host].error } : [])),
    isLoading: hosts.some((host) => !answers[host]),
  }
}
