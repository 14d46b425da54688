// Built at run time, so that nothing in the repository looks like a key.

export const filler = (length, letters = 'Qm7xT2vB9kLp4Rz') => letters.repeat(length).slice(0, length)
export const github = `${'gh'}p_${filler(36)}`
export const pem = (body, kind = `${'PRIVATE'} KEY`) => [`-----BEGIN ${kind}-----`, ...body, `-----END ${kind}-----`]
