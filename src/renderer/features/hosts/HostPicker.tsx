import { Server } from 'lucide-react'
import type { ReactElement } from 'react'
import { useHostNames } from '@/engine/selectors'
import { LOCAL, useEngine } from '@/engine/store'
import { Picker } from '@/ui/Picker'
import { isBrowser } from '@/ui/desktop'

const LOCAL_LABEL = isBrowser ? 'Main machine' : 'This machine'

/** It shows nothing while there is only one machine. */
export function HostPicker({
  host,
  onChange,
}: {
  host: string
  onChange: (host: string) => void
}): ReactElement | null {
  const hosts = useEngine((state) => state.hosts)
  const choices = useHostNames().map((name) => ({
    value: name,
    label: name === LOCAL ? LOCAL_LABEL : name,
    note: hosts[name]?.isConnected ? undefined : 'not connected',
  }))
  if (choices.length === 1) return null
  return <Picker label="Host" icon={<Server />} value={host} choices={choices} onChange={onChange} />
}
