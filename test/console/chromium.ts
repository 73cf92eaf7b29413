import { chromium } from 'playwright-core'
import which from 'which'

export const chromiumPath = ['chromium', 'chromium-browser', 'google-chrome'].reduce<string | null>(
  (found, name) => found ?? which.sync(name, { nothrow: true }),
  null,
)

/** The system's own Chromium. It can resolve no name, so it reaches nothing but loopback. */
export function launchChromium() {
  if (!chromiumPath) throw new Error('There is no chromium on PATH. See .ci/needs/chromium.sh.')
  const args = [
    '--disable-background-networking',
    '--no-proxy-server',
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  ]
  return chromium.launch({ executablePath: chromiumPath, args })
}
