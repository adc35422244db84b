import { appDuplicate } from './app/duplicate.ts';
import { appIgnoreDifferences } from './app/ignore-differences.ts';
import { appInvalidSpec } from './app/invalid-spec.ts';
import { appSyncOption } from './app/sync-option.ts';
import { appUnknownField } from './app/unknown-field.ts';
import { appsetDuplicateName } from './appset/duplicate-name.ts';
import { appsetInvalidSpec } from './appset/invalid-spec.ts';
import { appsetNoMatch } from './appset/no-match.ts';
import { appsetTemplate } from './appset/template.ts';
import { changeDeletesApp } from './change/deletes-app.ts';
import { changeDeletesData } from './change/deletes-data.ts';
import { chartNotFound } from './chart/not-found.ts';
import { chartVersionMissing } from './chart/version-missing.ts';
import { configUnusedSuppression } from './config/unused-suppression.ts';
import { crossplaneArgocdVersion } from './crossplane/argocd-version.ts';
import { crossplaneProviderConfigMissing } from './crossplane/provider-config-missing.ts';
import { helmDependencyMissing } from './helm/dependency-missing.ts';
import { helmLockStale } from './helm/lock-stale.ts';
import { helmRenderFailed } from './helm/render-failed.ts';
import { helmValuesInvalid } from './helm/values-invalid.ts';
import { helmValuesMissing } from './helm/values-missing.ts';
import { helmValuesScheme } from './helm/values-scheme.ts';
import { helmValuesUnknown } from './helm/values-unknown.ts';
import { jsonnetFailed } from './jsonnet/failed.ts';
import { jsonnetImportMissing } from './jsonnet/import-missing.ts';
import { kustomizeBuildOptions } from './kustomize/build-options.ts';
import { kustomizeCycle } from './kustomize/cycle.ts';
import { kustomizeDeprecatedField } from './kustomize/deprecated-field.ts';
import { kustomizeDuplicateResource } from './kustomize/duplicate-resource.ts';
import { kustomizeFileMissing } from './kustomize/file-missing.ts';
import { kustomizeHelmNotEnabled } from './kustomize/helm-not-enabled.ts';
import { kustomizeInvalid } from './kustomize/invalid.ts';
import { kustomizeLoadRestriction } from './kustomize/load-restriction.ts';
import { kustomizeNoMatch } from './kustomize/no-match.ts';
import { kustomizePluginNotEnabled } from './kustomize/plugin-not-enabled.ts';
import { kustomizeResourceInvalid } from './kustomize/resource-invalid.ts';
import { kustomizeUnlistedFile } from './kustomize/unlisted-file.ts';
import { pluginBypassed } from './plugin/bypassed.ts';
import { pluginEnvPrefix } from './plugin/env-prefix.ts';
import { pluginInvalidConfig } from './plugin/invalid-config.ts';
import { pluginLegacyConfig } from './plugin/legacy-config.ts';
import { pluginNoMatch } from './plugin/no-match.ts';
import { pluginNotFound } from './plugin/not-found.ts';
import { pluginNotMounted } from './plugin/not-mounted.ts';
import { pluginSidecarInvalid } from './plugin/sidecar-invalid.ts';
import { pluginStdout } from './plugin/stdout.ts';
import { projectDestinationDenied } from './project/destination-denied.ts';
import { projectNamespaceDenied } from './project/namespace-denied.ts';
import { projectNotFound } from './project/not-found.ts';
import { projectResourceDenied } from './project/resource-denied.ts';
import { projectSourceDenied } from './project/source-denied.ts';
import { remoteFileMissing } from './remote/file-missing.ts';
import { remoteInvalidUrl } from './remote/invalid-url.ts';
import { remoteLegacyUrl } from './remote/legacy-url.ts';
import { remoteNoCredentials } from './remote/no-credentials.ts';
import { remotePathMissing } from './remote/path-missing.ts';
import { remoteRefMissing } from './remote/ref-missing.ts';
import { remoteUnpinned } from './remote/unpinned.ts';
import { resourceAnnotation } from './resource/annotation.ts';
import { resourceApiRemoved } from './resource/api-removed.ts';
import { resourceImmutable } from './resource/immutable.ts';
import { resourceInvalid } from './resource/invalid.ts';
import { resourceNamespaceMissing } from './resource/namespace-missing.ts';
import { resourceReferenceMissing } from './resource/reference-missing.ts';
import { resourceRepeated } from './resource/repeated.ts';
import { resourceShared } from './resource/shared.ts';
import { resourceUnknownField } from './resource/unknown-field.ts';
import type { Rule } from './rule.ts';
import { sourceEmpty } from './source/empty.ts';
import { sourceManifestInvalid } from './source/manifest-invalid.ts';
import { sourcePathMissing } from './source/path-missing.ts';
import { sourceRefInvalid } from './source/ref-invalid.ts';
import { sourceRepoUrl } from './source/repo-url.ts';
import { sourceRevisionMissing } from './source/revision-missing.ts';
import { sourceSymlinkEscape } from './source/symlink-escape.ts';
import { sourceTracksPrBranch } from './source/tracks-pr-branch.ts';
import { sourceTypeMismatch } from './source/type-mismatch.ts';
import { yamlSyntax } from './yaml/syntax.ts';

/** The rule table. It also feeds the docs, the config schema and SARIF. */
export const RULES: readonly Rule[] = [
  yamlSyntax,
  appInvalidSpec,
  appUnknownField,
  appSyncOption,
  appIgnoreDifferences,
  appDuplicate,
  sourcePathMissing,
  sourceRevisionMissing,
  sourceTracksPrBranch,
  sourceRepoUrl,
  sourceTypeMismatch,
  sourceRefInvalid,
  sourceManifestInvalid,
  sourceEmpty,
  sourceSymlinkEscape,
  helmValuesMissing,
  helmValuesScheme,
  helmDependencyMissing,
  helmLockStale,
  helmRenderFailed,
  helmValuesInvalid,
  helmValuesUnknown,
  chartNotFound,
  chartVersionMissing,
  jsonnetImportMissing,
  jsonnetFailed,
  kustomizeFileMissing,
  kustomizeInvalid,
  kustomizeResourceInvalid,
  kustomizeDuplicateResource,
  kustomizeCycle,
  kustomizeLoadRestriction,
  kustomizeHelmNotEnabled,
  kustomizePluginNotEnabled,
  kustomizeBuildOptions,
  kustomizeNoMatch,
  kustomizeDeprecatedField,
  kustomizeUnlistedFile,
  remoteInvalidUrl,
  remoteLegacyUrl,
  remoteUnpinned,
  remoteRefMissing,
  remoteFileMissing,
  remotePathMissing,
  remoteNoCredentials,
  pluginNotFound,
  pluginNoMatch,
  pluginLegacyConfig,
  pluginInvalidConfig,
  pluginNotMounted,
  pluginSidecarInvalid,
  pluginEnvPrefix,
  pluginBypassed,
  pluginStdout,
  projectNotFound,
  projectSourceDenied,
  projectDestinationDenied,
  projectNamespaceDenied,
  projectResourceDenied,
  resourceInvalid,
  resourceUnknownField,
  resourceApiRemoved,
  resourceShared,
  resourceRepeated,
  resourceAnnotation,
  resourceNamespaceMissing,
  resourceReferenceMissing,
  appsetInvalidSpec,
  appsetTemplate,
  appsetDuplicateName,
  appsetNoMatch,
  crossplaneArgocdVersion,
  crossplaneProviderConfigMissing,
  resourceImmutable,
  changeDeletesApp,
  changeDeletesData,
  configUnusedSuppression,
];

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);
