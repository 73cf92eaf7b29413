/** How many values all of a draft's YAML aliases together may stand for. */
export const maxAliased = 50_000
/** The highest output or input that a link may name. */
export const maxPort = 999
