import { useQuery } from '@tanstack/react-query'
import { Compass } from 'lucide-react'
import { Component, type ComponentType, lazy, type ReactNode, Suspense } from 'react'
import { Link, Route, Switch, useLocation } from 'wouter'
import type { Identity } from '../../../src/surfaces/http/api.ts'
import { hasCode, request } from '../api/client.ts'
import { IdentityContext } from '../api/hooks.ts'
import { Page } from '../ui/page.tsx'
import { Empty, Loading, Problem } from '../ui/states.tsx'
import { Toasts } from '../ui/toasts.tsx'
import { Sidebar } from './sidebar.tsx'
import { SignIn } from './sign-in.tsx'

const pages: Record<string, ComponentType<{ id: string }>> = {
  '/': lazy(() => import('../overview/overview.tsx')),
  '/workflows': lazy(() => import('../workflows/list.tsx')),
  '/workflows/executions': lazy(() => import('../workflows/all-executions.tsx')),
  '/workflows/library': lazy(() => import('../workflows/library.tsx')),
  '/workflows/patterns': lazy(() => import('../workflows/patterns.tsx')),
  '/workflows/new': lazy(() => import('../workflows/studio.tsx')),
  '/workflows/edit/:id': lazy(() => import('../workflows/studio.tsx')),
  '/macros': lazy(() => import('../macros/list.tsx')),
  '/macros/runs': lazy(() => import('../macros/runs.tsx')),
  '/macros/runs/:id': lazy(() => import('../macros/run-page.tsx')),
  '/macros/recordings': lazy(() => import('../macros/recordings.tsx')),
  '/macros/wizard': lazy(() => import('../macros/wizard.tsx')),
  '/macros/edit/:id': lazy(() => import('../macros/editor.tsx')),
  '/gate': lazy(() => import('../gate/waiting.tsx')),
  '/gate/tasks': lazy(() => import('../gate/tasks.tsx')),
  '/gate/memory': lazy(() => import('../gate/memory.tsx')),
  '/skills': lazy(() => import('../skills/browse.tsx')),
  '/skills/route': lazy(() => import('../skills/route.tsx')),
  '/upstreams': lazy(() => import('../upstreams/upstreams.tsx')),
  '/audit': lazy(() => import('../audit/audit.tsx')),
}

class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {}

  static getDerivedStateFromError = (error: Error) => ({ error })

  override render() {
    if (!this.state.error) return this.props.children
    return (
      <Page title="This page could not be shown">
        <Problem error={this.state.error} retry={() => location.reload()} />
      </Page>
    )
  }
}

function Pages() {
  const [path] = useLocation()
  return (
    <Boundary key={path}>
      <Suspense fallback={<Loading />}>
        <Switch>
          {Object.entries(pages).map(([route, Shown]) => (
            <Route key={route} path={route}>
              {({ id = '' }: { id?: string }) => <Shown id={id} />}
            </Route>
          ))}
          <Route>
            <Page title="Not found">
              <Empty icon={Compass} title="There is no page at this address">
                <Link href="/">Go to the overview</Link>
              </Empty>
            </Page>
          </Route>
        </Switch>
      </Suspense>
    </Boundary>
  )
}

export function App() {
  const { data, error, refetch } = useQuery<Identity>({
    queryKey: ['identity'],
    queryFn: async () => (await request('')).json(),
    staleTime: Number.POSITIVE_INFINITY,
  })
  if (hasCode(error, 'signed-out') || (error && !data)) return <SignIn error={error as Error} retry={refetch} />
  if (!data) return <Loading />
  return (
    <IdentityContext value={data}>
      <div className="shell">
        <a className="skip" href="#main">
          Skip to the page
        </a>
        <Sidebar />
        <main id="main" tabIndex={-1}>
          <Pages />
        </main>
        <Toasts />
      </div>
    </IdentityContext>
  )
}
