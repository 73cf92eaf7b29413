export const sections = { '/macros': 'Saved', '/macros/runs': 'Runs', '/macros/recordings': 'Recordings' }

export const parent = { href: '/macros', label: 'Macros' }

export const idHint = 'Letters, digits, _ and -. Agents call it as macro__<id>.'

/** For an input's `pattern`, whose syntax wants a hyphen escaped. */
export const idPattern = '[A-Za-z0-9][\\w\\-]{0,56}'
