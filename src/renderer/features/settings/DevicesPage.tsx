import { MonitorSmartphone, QrCode } from 'lucide-react'
import { useState } from 'react'
import type { ReactElement } from 'react'
import type { Device } from '@shared/remote-contract'
import { engineOf } from '@/engine/connection'
import { useSetting } from '@/engine/selectors'
import { LOCAL } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import { Row, SavedText } from '@/shell/settings/fields'
import { saveSettings } from '@/shell/settings/save'
import { TextSetting, ToggleSetting } from '@/shell/settings/setting-rows'
import { ActionButton } from '@/ui/ActionButton'
import { Button } from '@/ui/Button'
import { formatMoment } from '@/ui/format'
import { useRefreshed } from '@/ui/use-refreshed'
import { Pairing } from './Pairing'

function DeviceRow({ id, name, pairedAt, seenAt }: Device): ReactElement {
  const [isAsking, setAsking] = useState(false)
  return (
    <li aria-label={name} className="flex items-center gap-2.5 py-1.5">
      <MonitorSmartphone className="text-faint" />
      <div className="min-w-0 flex-1">
        <p className="truncate">{name}</p>
        <p className="text-xs text-faint">
          {isAsking
            ? 'It is disconnected at once, and has to be paired again.'
            : `Paired ${formatMoment(pairedAt)} · last connected ${formatMoment(seenAt)}`}
        </p>
      </div>
      {isAsking && (
        <ActionButton look="danger" run={() => engineOf().call('web.revoke', { id })}>
          Revoke
        </ActionButton>
      )}
      <Button onClick={() => setAsking(!isAsking)}>{isAsking ? 'Keep' : 'Revoke…'}</Button>
    </li>
  )
}

export function DevicesPage(): ReactElement {
  const webOrigins = useSetting('webOrigins')
  const news = useEventCount(
    { host: LOCAL },
    ({ type }) => type === 'web.updated' || type === 'settings.updated',
  )
  const { value, error } = useRefreshed('web', news, () => engineOf().call('web.status', {}))
  const { origins = [], devices = [], problem, portByFlag } = value ?? {}
  /** The link is shown until a device that was not among these has used it. */
  const [pairedBefore, setPairedBefore] = useState<string[]>()
  const isPairing = pairedBefore && origins.length > 0 && devices.every(({ id }) => pairedBefore.includes(id))
  if (pairedBefore && !isPairing) setPairedBefore(undefined)

  return (
    <>
      {portByFlag === undefined ? (
        <>
          <ToggleSetting
            name="web"
            label="Browser access"
            help="Serves this window on 127.0.0.1, to paired devices only."
            problem={problem ?? error}
          />
          <TextSetting name="webPort" label="Port" />
        </>
      ) : (
        <Row
          label="Browser access"
          help="This engine was started with --web, which holds until it ends."
          problem={problem ?? error}
        >
          <span className="text-soft">On, at port {portByFlag}</span>
        </Row>
      )}
      <Row
        label="Origins"
        help="Where your tunnel or proxy offers that port, such as Tailscale Serve. Put spaces between several."
      >
        <SavedText
          label="Origins"
          value={webOrigins.join(' ')}
          placeholder="https://laptop.tailnet.ts.net"
          onSave={(text) => saveSettings({ webOrigins: text.split(/[\s,]+/).filter(Boolean) })}
        />
      </Row>
      <section aria-label="Paired devices" className="flex flex-col gap-2 py-3">
        <div className="flex items-center justify-between">
          <h3 className="font-medium">Paired devices</h3>
          <Button
            refusal={origins.length > 0 ? undefined : (problem ?? 'Switch on browser access first.')}
            onClick={() => setPairedBefore(devices.map(({ id }) => id))}
          >
            <QrCode />
            Pair a device
          </Button>
        </div>
        {isPairing && <Pairing origins={origins} onClose={() => setPairedBefore(undefined)} />}
        {value && devices.length === 0 && !isPairing && <p className="text-faint">None yet.</p>}
        <ul>
          {devices.map((device) => (
            <DeviceRow key={device.id} {...device} />
          ))}
        </ul>
      </section>
    </>
  )
}
