import { saveToken } from '../../playground/token.js'
import logo from '../logo.svg'

export function SignIn({ refused }: { refused?: boolean }) {
  function signIn(form: FormData) {
    saveToken(String(form.get('token')))
    location.reload()
  }
  return (
    <main className="sign-in">
      <title>Sign in · Punctual</title>
      <form className="card" action={signIn}>
        <img src={logo} alt="" width={40} height={40} />
        <h1>Sign in to Punctual</h1>
        <p className="muted">Open the link that the server printed at its first start, or paste a token.</p>
        {refused && (
          <p className="notice bad" role="alert">
            The server did not accept that token. It is mistyped, expired or revoked.
          </p>
        )}
        <label className="field">
          <span className="label">Token</span>
          <input name="token" type="password" autoComplete="current-password" required autoFocus />
        </label>
        <button className="button primary">Sign in</button>
        <p className="hint">
          On the server’s machine, <code>punctual token create</code> makes one.
        </p>
      </form>
    </main>
  )
}
