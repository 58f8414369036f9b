import { Brain, Cpu, Shield, ShieldOff } from 'lucide-react'
import type { ReactElement, RefObject } from 'react'
import type { ChatOptions } from '@shared/chat'
import type { Session } from '@shared/model'
import { capitalised } from '@shared/text'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import type { Choice } from '@/ui/ChoiceList'
import { Picker } from '@/ui/Picker'
import { attempt } from '@/ui/overlays'
import { isBypass } from '../bypass'
import { can, refusalOf, setPermissions } from '../controls'
import { permissionChoice } from '../permission-choice'

type Setting = keyof ChatOptions['current']

interface Props {
  session: Held<Session>
  options: ChatOptions
  focusAfter: RefObject<HTMLElement | null>
}

export function SessionPickers({ session, options, focusAfter }: Props): ReactElement {
  const { id } = session
  // A running agent knows best. One that has exited starts again with what the user chose.
  const valueOf = (setting: Setting): string | undefined =>
    session.state === 'exited'
      ? (session[setting] ?? options.current[setting])
      : (options.current[setting] ?? session[setting])
  const levels = options.models.find((model) => model.id === valueOf('model'))?.reasoning ?? options.reasoning

  const common = (
    setting: Setting,
    choices: Choice[],
    apply: (value: string) => Promise<unknown>,
  ): Omit<Parameters<typeof Picker>[0], 'icon'> => ({
    label: capitalised(setting),
    isQuiet: true,
    choices,
    value: valueOf(setting),
    placeholder: 'Default',
    refusal: refusalOf(session, setting),
    focusAfter,
    onChange: (value) => value !== valueOf(setting) && attempt(() => apply(value)),
  })

  return (
    <>
      {can(session, 'model') && (
        <Picker
          icon={<Cpu />}
          freeText="as typed"
          {...common(
            'model',
            options.models.map(({ id: value, name = value }) => ({
              value,
              label: name,
              note: name === value ? undefined : value,
            })),
            (model) => engineOf(session).call('sessions.setModel', { id, model }),
          )}
        />
      )}
      {can(session, 'reasoning') && levels.length > 0 && (
        <Picker
          icon={<Brain />}
          {...common(
            'reasoning',
            levels.map((value) => ({ value, label: capitalised(value) })),
            (reasoning) => engineOf(session).call('sessions.setReasoning', { id, reasoning }),
          )}
        />
      )}
      {can(session, 'permissions') && options.permissions.length > 0 && (
        <Picker
          icon={isBypass(valueOf('permissions')) ? <ShieldOff className="text-bad" /> : <Shield />}
          {...common('permissions', options.permissions.map(permissionChoice), (permissions) =>
            setPermissions(session, permissions),
          )}
        />
      )}
    </>
  )
}
