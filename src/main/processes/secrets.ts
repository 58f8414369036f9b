const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i
/** The usual shapes of keys, and the password in an address. */
const SECRET_SHAPE = /\b(sk-|gh[opsu]_|github_pat_|AIza|Bearer )[\w.-]{16,}|(?<=:\/\/)[^\s/@]+(?=@)/g

/** Text without the values of the environment's keys and tokens, or anything that looks like one. */
export function withoutSecrets(text: string, env: NodeJS.ProcessEnv): string {
  return Object.entries(env)
    .filter(([name, value = '']) => SECRET_NAME.test(name) && value.length >= 8)
    .reduce((result, [, secret = '']) => result.replaceAll(secret, '[hidden]'), text)
    .replace(SECRET_SHAPE, '[hidden]')
}
