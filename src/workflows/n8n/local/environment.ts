import { tmpdir } from 'node:os'
import { pathWith } from './install.ts'

/** Each of these would call n8n's own servers, or needs a program that is not installed. */
const switchedOff = [
  'DIAGNOSTICS',
  'VERSION_NOTIFICATIONS',
  'VERSION_NOTIFICATIONS_WHATS_NEW',
  'TEMPLATES',
  'DYNAMIC_BANNERS',
  'PERSONALIZATION',
  'HIRING_BANNER',
  'LICENSE_AUTO_RENEW',
  'COMMUNITY_PACKAGES',
  'VERIFIED_PACKAGES',
  'UNVERIFIED_PACKAGES',
  'MCP_COMMUNITY_NODE_DISCOVERY',
  'AI',
  'AI_GATEWAY',
  'OTEL',
  'PYTHON',
]

/** All the variables that the local n8n gets. It inherits none of the caller's keys, which a workflow could read. */
export const environment = (node: string, folder: string, port: number, brokerPort: number): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(switchedOff.map((feature) => [`N8N_${feature}_ENABLED`, 'false'])),
  PATH: pathWith(node),
  SystemRoot: process.env.SystemRoot,
  TEMP: tmpdir(),
  HOME: folder,
  USERPROFILE: folder,
  N8N_USER_FOLDER: folder,
  N8N_LISTEN_ADDRESS: '127.0.0.1',
  N8N_HOST: '127.0.0.1',
  N8N_PORT: String(port),
  N8N_RUNNERS_BROKER_LISTEN_ADDRESS: '127.0.0.1',
  N8N_RUNNERS_BROKER_PORT: String(brokerPort),
  N8N_SECURE_COOKIE: 'false',
  N8N_LICENSE_DETACH_FLOATING_ON_SHUTDOWN: 'false',
  // Not otel: with that module off, every execution fails.
  N8N_DISABLED_MODULES: 'mcp-registry,community-packages,instance-ai,agents,chat-hub,quick-connect',
  GENERIC_TIMEZONE: Intl.DateTimeFormat().resolvedOptions().timeZone,
})
