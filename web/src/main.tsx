import './styles/base.css'
import './styles/controls.css'
import './styles/content.css'
import './styles/lists.css'
import './styles/overlays.css'
import './styles/layout.css'
import './styles/narrow.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { queries } from './api/hooks.ts'
import { takeTokenFromLink } from './api/token.ts'
import { App } from './shell/app.tsx'
import { applyTheme } from './shell/theme.ts'

// Zod would otherwise try eval, which the content security policy forbids.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } })
takeTokenFromLink()
addEventListener('hashchange', () => takeTokenFromLink() && location.reload())
applyTheme()

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
)
