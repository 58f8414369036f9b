import { formatLink } from '@shared/links'
import type { Link } from '@shared/links'
import { remoteName } from '@/engine/host-names'
import { desktop } from '@/ui/desktop'
import { toast } from '@/ui/overlays'

export async function copyLink(link: Link & { host: string }): Promise<void> {
  await desktop.writeClipboard(formatLink({ ...link, host: remoteName(link) }))
  toast('The link is on the clipboard.')
}
