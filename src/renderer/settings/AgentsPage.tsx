import type { ReactElement } from 'react'
import { join, split } from 'shlex'
import { useProviders, useSetting } from '../engine/selectors'
import { AgentList } from '../welcome/AgentList'
import { saveSettings } from './actions'
import { Row, SavedText } from './fields'

export function AgentsPage(): ReactElement {
  const configured = useSetting('providers')
  const installed = useProviders().filter(
    ({ kind, installed: isInstalled }) => kind === 'agent' && isInstalled,
  )
  const saveArguments = async (id: string, text: string): Promise<void> =>
    saveSettings({ providers: { ...configured, [id]: { ...configured[id], args: split(text) } } })

  return (
    <div className="pt-3">
      <AgentList />
      {installed.map(({ id, name }) => (
        <Row key={id} label={`${name} arguments`} help="Added to every launch.">
          <SavedText
            label={`${name} arguments`}
            value={join(configured[id]?.args ?? [])}
            className="font-mono text-xs"
            onSave={(text) => saveArguments(id, text)}
          />
        </Row>
      ))}
    </div>
  )
}
