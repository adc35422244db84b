// Decides which downloads are made. A change pays only for those that it reaches, which loading must first find out.

import type { Reason } from '../common/unverified.ts';
import { type ChartRequest, type Downloaded, notVerified, type Pulled } from '../tree/registry/pull.ts';
import type { Registries } from '../tree/registry/registries.ts';

export class Downloads {
  /** Whether any was ever skipped. */
  hasSkipped = false;
  private readonly wanted = new Set<string>();

  /** If `isSparing`, each download is skipped until it is wanted. */
  constructor(
    private readonly registries: Registries,
    private readonly isSparing: boolean,
  ) {}

  /** True if any is new, so that what was loaded is out of date. */
  want(skipped: readonly string[]): boolean {
    const before = this.wanted.size;
    for (const key of skipped) this.wanted.add(key);
    return this.wanted.size > before;
  }

  async chart(request: ChartRequest): Promise<Pulled> {
    const key = JSON.stringify(request);
    if (!this.isSparing || this.wanted.has(key)) return this.registries.pull(request);
    return this.registries.chartRefusal(request) ?? this.skip('chart-registry', key);
  }

  async file(url: string): Promise<Downloaded> {
    if (!this.isSparing || this.wanted.has(url)) return this.registries.download(url);
    return this.registries.fileRefusal(url) ?? this.skip('remote-file', url);
  }

  private skip(reason: Reason, skipped: string): ReturnType<typeof notVerified> {
    this.hasSkipped = true;
    return notVerified({ reason, message: 'it needs a download that the change does not reach', skipped });
  }
}
