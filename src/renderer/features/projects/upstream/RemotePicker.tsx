import { Cloud } from 'lucide-react'
import type { ReactElement } from 'react'
import { Picker } from '@/ui/Picker'

interface Props {
  remotes: string[]
  value: string
  onChange: (remote: string) => void
}

/** Nothing where there is no choice. */
export function RemotePicker({ remotes, ...chosen }: Props): ReactElement | null {
  if (remotes.length < 2) return null
  const choices = remotes.map((name) => ({ value: name, label: name }))
  return <Picker label="Remote" icon={<Cloud />} choices={choices} {...chosen} />
}
