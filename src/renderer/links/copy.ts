import { desktop } from '../desktop'
import { toast } from '../ui/overlays'

export async function copyLink(link: string): Promise<void> {
  await desktop.writeClipboard(link)
  toast('The link is on the clipboard.')
}
