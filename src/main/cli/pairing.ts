import { renderANSI } from 'uqr'
import type { EngineClient } from '@shared/client'

/** A one-time link for a browser, with its QR code if a person will see it. */
export async function invitation(
  client: EngineClient,
  isTerminal: boolean,
  origin?: string,
): Promise<string> {
  const { link } = await client.call('web.pair', { origin })
  return isTerminal ? `${renderANSI(link)}\nOpen this within ten minutes. It works once:\n${link}` : link
}
