import { Activity, BookOpen, LogOut, Plug, Repeat2, ScrollText, ShieldCheck, SunMoon, Workflow } from 'lucide-react'
import { Link, useLocation } from 'wouter'
import { useIdentity, useRead } from '../api/hooks.ts'
import { useLive } from '../api/live.ts'
import { signOut } from '../api/token.ts'
import { IconButton } from '../ui/button.tsx'
import logo from './logo.svg'
import { switchTheme } from './theme.ts'

const areas = [
  { href: '/', label: 'Overview', Icon: Activity },
  { href: '/workflows', label: 'Workflows', Icon: Workflow },
  { href: '/macros', label: 'Macros', Icon: Repeat2 },
  { href: '/gate', label: 'Gate', Icon: ShieldCheck },
  { href: '/skills', label: 'Skills', Icon: BookOpen },
  { href: '/upstreams', label: 'Upstreams', Icon: Plug },
  { href: '/audit', label: 'Audit', Icon: ScrollText },
]

export function Sidebar() {
  const [path] = useLocation()
  const { role, workspace, version, operations } = useIdentity()
  const live = useLive()
  const waiting = useRead('gate_list', { only: 'waiting', limit: 1 }).data?.total
  return (
    <header className="sidebar">
      <Link href="/" className="brand" title={`Flowjig ${version}`}>
        <img src={logo} alt="" width={26} height={26} />
        Flowjig
      </Link>
      <nav aria-label="Areas">
        {areas
          .filter(({ href }) => href !== '/audit' || operations.includes('audit_list'))
          .map(({ href, label, Icon }) => (
            <Link key={href} href={href} aria-current={href === `/${path.split('/')[1]}` ? 'page' : undefined}>
              <Icon />
              {label}
              {href === '/gate' && !!waiting && (
                <span className="count" title="Plans that wait for you">
                  {waiting}
                </span>
              )}
            </Link>
          ))}
      </nav>
      <div className="session">
        <p>
          <span role="status" className={`dot ${live ? 'good' : 'bad'}`}>
            {live ? 'Live' : 'Reconnecting…'}
          </span>
          <small>
            {role} · {workspace}
          </small>
        </p>
        <IconButton icon={SunMoon} label="Switch between light and dark" onClick={switchTheme} />
        <IconButton icon={LogOut} label="Sign out" onClick={signOut} />
      </div>
    </header>
  )
}
