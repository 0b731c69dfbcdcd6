import '@fontsource-variable/inter/index.css'
import '@fontsource-variable/jetbrains-mono/index.css'
import './styles/theme.css'
import './styles/shell.css'
import './styles/controls.css'
import './styles/content.css'
import './styles/pages.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { queries, token } from './data/client.js'
import { loadZones } from './data/zones.js'
import { Shell } from './shell/shell.js'
import { SignIn } from './shell/sign-in.js'
import { absorbDoubleClicks } from './ui/double-click.js'

absorbDoubleClicks()

// Awaited at the top level, it would keep the bundler from joining the first page's modules into one file.
void loadZones().then(() =>
  createRoot(document.getElementById('root')!).render(
    token ? (
      <QueryClientProvider client={queries}>
        <Shell />
      </QueryClientProvider>
    ) : (
      <SignIn />
    ),
  ),
)
