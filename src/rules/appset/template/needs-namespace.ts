import type { App } from '../../../argocd/application.ts';
import { groupOf, type KubeObject } from '../../../kube/object.ts';
import type { Model } from '../../../load/model.ts';
import { mayBeRenderedByPlugin } from '../../shared/sources.ts';

/** Built-in kinds that live in a namespace, by group. A custom kind may have none. */
const NAMESPACED: ReadonlyMap<string, RegExp> = new Map([
  ['', /^(ConfigMap|Secret|Service|ServiceAccount|Pod|PersistentVolumeClaim|LimitRange|ResourceQuota)$/],
  ['apps', /^(Deployment|StatefulSet|DaemonSet|ReplicaSet)$/],
  ['batch', /^(Job|CronJob)$/],
  ['autoscaling', /^HorizontalPodAutoscaler$/],
  ['policy', /^PodDisruptionBudget$/],
  ['networking.k8s.io', /^(Ingress|NetworkPolicy)$/],
  ['rbac.authorization.k8s.io', /^(Role|RoleBinding)$/],
]);

const takesAppsNamespace = ({ id, isPartial }: KubeObject): boolean =>
  !isPartial && id.namespace === '' && NAMESPACED.get(groupOf(id))?.test(id.kind) === true;

/** Whether the app is known to deploy an object into its destination's namespace. */
export const needsNamespace = ({ sources }: App, model: Model): boolean =>
  sources.some(
    (source) => !mayBeRenderedByPlugin(source, model) && model.outputOf(source)?.objects.some(takesAppsNamespace),
  );
