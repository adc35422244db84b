import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 60_000, hookTimeout: 60_000 };

export default defineConfig({
  test: {
    projects: [
      { test: { ...shared, name: 'unit', include: ['test/**/*.test.ts'], exclude: ['test/upstream/**'] } },
      // These compare with real binaries (kustomize, Helm, act), which `npm test` must not need.
      { test: { ...shared, name: 'upstream', include: ['test/upstream/**/*.test.ts'], testTimeout: 900_000 } },
    ],
  },
});
