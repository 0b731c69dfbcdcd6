/** Stopping a command takes process groups, and the data folder takes socket files and synced folders. */
export function checkPlatform(platform: NodeJS.Platform = process.platform): void {
  if (platform === 'linux' || platform === 'darwin') return
  throw new Error(
    `Punctual's servers and workers run on Linux and macOS, and this is ${platform}. Use a Linux container, or on Windows, WSL.`,
  )
}
