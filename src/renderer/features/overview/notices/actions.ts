import { engineOf } from '@/engine/connection'
import { toast } from '@/ui/overlays'

export async function setSettingsAside(host: string): Promise<void> {
  const { path } = await engineOf({ host }).call('settings.setAside', {})
  toast(`The defaults apply. Your file is kept as ${path}`)
}
