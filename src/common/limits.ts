/** Past one of these the item is unverified, with the limit named, and the rest of the run goes on. */
export const LIMITS = {
  documentBytes: 2 * 1024 * 1024,
  nesting: 200,
  aliasNodes: 1_000_000,
  templateSteps: 1_000_000,
  templateBytes: 2 * 1024 * 1024,
  generatedApps: 20_000,
  buildObjects: 100_000,
  copiedNodes: 10_000,
  appDepth: 10,
  helmRenders: 1000,
  symlinkHops: 40,
  gitSeconds: 60,
  gitAttempts: 3,
  /** Before the second attempt. Each later wait is three times the last. */
  gitRetrySeconds: 1,
  helmSeconds: 30,
  jsonnetSeconds: 30,
  /** For one source, with all that it imports. */
  jsonnetFiles: 10_000,
  jsonnetMegabytes: 64,
  /** Distinct sets of files and variables. */
  jsonnetPrograms: 2000,
  repositories: 200,
  /** Charts and files. */
  downloads: 2000,
  /** For one request. */
  downloadSeconds: 60,
  /** For a whole run, packed and unpacked. */
  downloadMegabytes: 2048,
  indexMegabytes: 100,
  /** Helm's own, packed or unpacked. */
  chartMegabytes: 100,
  archiveEntries: 20_000,
  fileMegabytes: 32,
} as const;

export const MEGABYTE = 1024 * 1024;
