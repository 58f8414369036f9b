import { execFile } from 'node:child_process'
import { hash } from 'node:crypto'
import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { version } from '../../package.json'
import { NODE, ROOT } from '../support/world'

const folder = process.env.MUSTER_TEST_DEB ?? ''
const NOT_BUILT = 'The deb is built by "npm run test:full -- unit deb", which needs root on Debian.'

/** Not chroot, in which the kernel refuses the user namespaces of Chromium's sandbox. */
const ENTER = `set -e
  mount --bind "$1" "$1"; cd "$1"
  mkdir -p mnt/checkout mnt/old; touch mnt/node mnt/authority
  mount -t proc proc proc; mount --rbind /dev dev
  mount --bind -o ro "$2" mnt/checkout; mount --bind -o ro "$3" mnt/node
  install -m 644 "$4" mnt/authority
  pivot_root . mnt/old; umount -l /mnt/old; cd /
  exec sh -ec "$5"`
const AS_USER = 'HOME=/tmp/home setpriv --reuid=1000 --regid=1000 --clear-groups'

/** Runs a script in the bare Debian. Whatever it starts ends with it. */
async function inDebian(script: string): Promise<string> {
  const { DISPLAY, XAUTHORITY = '' } = process.env
  const given = [join(folder, 'system'), ROOT, realpathSync(NODE), XAUTHORITY, script]
  const env = {
    PATH: '/usr/sbin:/usr/bin:/sbin:/bin',
    DEBIAN_FRONTEND: 'noninteractive',
    DISPLAY,
    XAUTHORITY: '/mnt/authority',
  }
  const { stdout } = await promisify(execFile)(
    'unshare',
    ['-mpf', '--kill-child', 'sh', '-c', ENTER, 'sh', ...given],
    { env },
  )
  return stdout.trim()
}

test('the feed names the deb, with its hash', ({ skip }) => {
  skip(!folder, NOT_BUILT)
  const feed = readFileSync(join(folder, 'dist/latest-linux.yml'), 'utf8')
  const [, name = '', sha512] = /url: (\S+\.deb)\s+sha512: (\S+)/.exec(feed) ?? []
  expect(hash('sha512', readFileSync(join(folder, 'dist', name)), 'base64')).toBe(sha512)
})

test(
  'the deb installs on a bare Debian, runs for a user in the sandbox, and leaves nothing',
  { timeout: 600_000 },
  async ({ skip }) => {
    skip(!folder, NOT_BUILT)
    await inDebian('apt-get install -y --no-install-recommends /tmp/package.deb')
    // As an update does. The old package's removal script runs too.
    await inDebian('dpkg -i /tmp/package.deb')
    await inDebian('useradd --uid 1000 --create-home --home-dir /tmp/home user')

    expect(await inDebian(`${AS_USER} muster --version`)).toBe(version)
    expect(await inDebian('realpath -e /usr/bin/muster-app')).toBe('/opt/Muster/muster-app')
    expect(await inDebian('find /opt/Muster /usr/bin/muster ! -user root -o ! -type l -perm /022')).toBe('')
    expect(await inDebian(`${AS_USER} xdg-mime query default x-scheme-handler/muster`)).toBe('muster.desktop')
    expect(await inDebian('cat /usr/share/applications/muster.desktop')).toContain(
      'Exec=/opt/Muster/muster-app %U',
    )
    const resource = (name: string) => inDebian(`cat /opt/Muster/resources/${name}`)
    expect(await resource('package-type')).toBe('deb')
    expect(await resource('app-update.yml')).toContain('provider: generic')
    expect(await resource('apparmor-profile')).toMatch(/"\/opt\/Muster\/muster-app"[^]*userns/)
    expect(
      await inDebian(`${AS_USER} /mnt/node /mnt/checkout/scripts/smoke.mjs /opt/Muster/muster-app`),
    ).toContain('ran the demo')

    await inDebian('apt-get purge -y muster')
    expect(
      await inDebian('find / -xdev -path /tmp -prune -o -path /mnt -prune -o -iname "*muster*" -print'),
    ).toBe('')
    expect(await inDebian(`${AS_USER} xdg-mime query default x-scheme-handler/muster`)).toBe('')
  },
)
