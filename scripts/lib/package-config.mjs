import { chmodSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './run.mjs'

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]']

/** `null` also keeps electron-builder from guessing a feed from the git remote. */
export function updateFeed(address) {
  if (!address) return null
  const url = URL.canParse(address) ? new URL(address) : undefined
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && LOOPBACK.includes(url.hostname)))
    return { provider: 'generic', url: url.href }
  throw new Error(`MUSTER_UPDATE_FEED must be an https address, not "${address}".`)
}

/** Runs before signing, which seals the files. A missing binary would otherwise show only on a user's machine. */
export function prepareNativeModules(modules, platform, arch) {
  const target = `${platform}-${arch}`
  const prebuilds = join(modules, 'node-pty', 'prebuilds')
  const watchers = readdirSync(join(modules, '@parcel'))
  if (!existsSync(join(prebuilds, target))) throw new Error(`node-pty has no binary for ${target}.`)
  if (!watchers.some((name) => name.startsWith(`watcher-${target}`)))
    throw new Error(`@parcel/watcher is not installed for ${target}. Package on that kind of machine.`)
  const koffi = ['koffi/src/koffi/index.js', `@koromix/koffi-${target}/${platform}_${arch}/koffi.node`]
  const conpty = ['conpty.dll', 'OpenConsole.exe'].map(
    (name) => `node-pty/prebuilds/${target}/conpty/${name}`,
  )
  const missing = [...koffi, ...(platform === 'win32' ? conpty : [])].find(
    (file) => !existsSync(join(modules, file)),
  )
  if (missing) throw new Error(`The package lacks ${missing}. Package on that kind of machine.`)
  for (const name of readdirSync(prebuilds).filter((entry) => entry !== target))
    rmSync(join(prebuilds, name), { recursive: true })

  if (platform !== 'darwin') return
  // Some node-pty releases ship it without the bit, and then no terminal opens.
  const helper = join(prebuilds, target, 'spawn-helper')
  if ((statSync(helper).mode & 0o111) !== 0o111) chmodSync(helper, 0o755)
}

/** The configuration of electron-builder. `archName` turns its number for an architecture into a name. */
export function packageConfig(env, archName) {
  return {
    appId: 'io.github.muster.app',
    copyright: 'The Muster project',
    directories: { buildResources: 'resources' },
    files: [
      'out/**',
      'resources/icons/**',
      '!**/*.{pdb,lib}',
      '!**/node_modules/node-addon-api/**',
      '!**/node_modules/{node-pty,@parcel/watcher}/{build,deps,scripts,src,third_party}/**',
      // koffi's JavaScript lies among its sources.
      '!**/node_modules/koffi/{doc,lib,vendor}/**',
      '!**/node_modules/koffi/cnoke.cjs',
      '!**/node_modules/koffi/src/**/*.{cc,hh,inc,def,asm,S,txt}',
      // The sandbox is not offered on Windows.
      '!**/node_modules/@anthropic-ai/sandbox-runtime/vendor/srt-win/**',
      // Electron does not run on musl.
      '!**/node_modules/@koromix/*/musl_*/**',
    ],
    // Other programs load Muster's scripts and native modules by path, and cannot look inside an archive.
    asar: false,
    npmRebuild: false,
    // The command, the hooks and the supervisor all run the app's executable as Node.
    electronFuses: { runAsNode: true, resetAdHocDarwinSignature: true },
    protocols: { name: 'Muster', schemes: ['muster'] },
    publish: updateFeed(env.MUSTER_UPDATE_FEED),
    // The deb demands a home page.
    extraMetadata: { homepage: env.MUSTER_HOMEPAGE || 'https://muster.example' },
    afterPack({ packager, appOutDir, electronPlatformName, arch }) {
      const resources = packager.getResourcesDir(appOutDir)
      prepareNativeModules(join(resources, 'app', 'node_modules'), electronPlatformName, archName(arch))
      rmSync(join(resources, 'default_app.asar'), { force: true })
    },

    linux: {
      target: ['AppImage', 'deb'],
      // The name `muster` is the command's.
      executableName: 'muster-app',
      syncDesktopName: true,
      icon: 'resources/icons',
      category: 'Development',
      synopsis: 'Run many coding agents at once',
      maintainer: env.MUSTER_MAINTAINER || 'Muster <maintainers@muster.example>',
    },
    // This runtime needs no libfuse2, and leaves Chromium's sandbox on where the system allows it.
    toolsets: { appimage: '1.0.3' },
    // With no version in its name an update keeps the path, which the command and the link handler hold.
    appImage: { artifactName: 'Muster-${arch}.${ext}' },
    deb: {
      packageCategory: 'devel',
      // The default is a tray library that Electron no longer loads.
      recommends: [],
      fpm: [
        ...['git', 'libasound2t64 | libasound2', 'libgbm1'].flatMap((name) => ['--depends', name]),
        `${join(root, 'resources', 'deb', 'muster')}=/usr/bin/muster`,
      ],
    },

    mac: {
      // Updates are made from the zip.
      target: ['dmg', 'zip'],
      artifactName: 'Muster-${version}-${arch}.${ext}',
      icon: 'resources/icon.icns',
      category: 'public.app-category.developer-tools',
      hardenedRuntime: true,
      entitlements: 'resources/entitlements.mac.plist',
      entitlementsInherit: 'resources/entitlements.mac.plist',
      // macOS asks in Muster's name for whatever runs in its terminals.
      extendInfo: {
        NSAppleEventsUsageDescription: 'A program in a Muster terminal wants to control another app.',
        NSMicrophoneUsageDescription: 'A program in a Muster terminal wants to use the microphone.',
      },
    },

    win: { target: 'nsis', icon: 'resources/icon.ico' },
    nsis: { artifactName: 'Muster-${version}-${arch}-setup.${ext}', include: 'resources/installer.nsh' },
  }
}
