import { Globe } from 'lucide-react'
import { useEffect, useState } from 'react'
import type { ReactElement } from 'react'
import { engineOf } from '@/engine/connection'
import { Button } from '@/ui/Button'
import { CopyButton } from '@/ui/CopyButton'
import { Notice } from '@/ui/Notice'
import { Picker } from '@/ui/Picker'
import { QrCode } from '@/ui/QrCode'
import { useLoaded } from '@/ui/use-loaded'

/** A one-time link and its code. It closes when the link expires. */
export function Pairing({
  origins,
  onClose,
}: {
  origins: string[]
  onClose: () => void
}): ReactElement | undefined {
  const [chosen, setChosen] = useState<string>()
  const origin = origins.find((one) => one === chosen) ?? origins[0] ?? ''
  const { value, error } = useLoaded(origin, () => engineOf().call('web.pair', { origin }))
  useEffect(() => {
    const timer = value && setTimeout(onClose, value.expiresAt - Date.now())
    return () => clearTimeout(timer)
  }, [value, onClose])

  if (error) return <Notice kind="error">{error}</Notice>
  return (
    value && (
      <div className="flex gap-4 rounded-lg border bg-panel p-3">
        <QrCode text={value.link} label="QR code of the pairing link" />
        <div className="flex min-w-0 flex-1 flex-col items-start gap-2">
          <p className="font-medium">Scan this, or open the link on the device</p>
          <p className="text-xs text-soft">
            It works once, within ten minutes. Whoever opens it can run anything as you.
            {origin.startsWith('http://127.0.0.1') &&
              ' Only this machine can reach this address: for a phone, set up a tunnel and add its origin above.'}
          </p>
          <div className="flex w-full gap-1">
            <input
              readOnly
              aria-label="Pairing link"
              className="field h-7 font-mono text-xs"
              value={value.link}
              onFocus={({ target }) => target.select()}
            />
            <CopyButton label="Copy the link" text={value.link} className="size-7!" />
          </div>
          <div className="mt-auto flex w-full">
            {origins.length > 1 && (
              <Picker
                label="Origin"
                icon={<Globe />}
                value={origin}
                choices={origins.map((one) => ({ value: one, label: one }))}
                onChange={setChosen}
              />
            )}
            <Button look="quiet" className="ml-auto" onClick={onClose}>
              Hide
            </Button>
          </div>
        </div>
      </div>
    )
  )
}
