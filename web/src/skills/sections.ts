export const sections = { '/skills': 'Browse', '/skills/route': 'Try a route' }
