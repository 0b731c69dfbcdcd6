import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'

function isAnotherLiveProcess(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Private folders for changes. Each is named for its process, since servers on PostgreSQL may share a data folder. */
export class Checkouts {
  /** Settles when what earlier servers left behind is gone. */
  readonly swept: Promise<void>

  constructor(
    private readonly folder: string,
    private readonly onStuck: (error: unknown) => void,
  ) {
    this.swept = this.removeLeftovers()
  }

  async lend<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
    await this.swept
    await mkdir(this.folder, { recursive: true, mode: 0o700 })
    const lent = await mkdtemp(join(this.folder, `${process.pid}-`))
    try {
      return await use(lent)
    } finally {
      await this.remove(lent)
    }
  }

  private async removeLeftovers(): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      if (!isAnotherLiveProcess(parseInt(name))) await this.remove(join(this.folder, name))
    }
  }

  private remove(path: string): Promise<void> {
    return rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(this.onStuck)
  }
}
