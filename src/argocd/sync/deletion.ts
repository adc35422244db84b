// When Argo CD deletes an object or an app. It goes by the live object, so callers pass the base's.

import type { KubeObject } from '../../kube/object.ts';
import { isCrd } from '../../kube/scope.ts';
import { getRaw } from '../../yaml/edit.ts';
import { get, getItems, getString, getTexts, isTrue } from '../../yaml/node.ts';
import type { App } from '../application.ts';
import type { Declaration } from '../declaration.ts';
import type { Install } from '../install/install.ts';
import { wordsOf } from '../install/pod.ts';
import { annotationValues } from './annotations.ts';
import { roleOf } from './hooks.ts';
import { syncOptionsOfApp, syncOptionsOfObject } from './options.ts';

const FINALIZER = /^resources-finalizer\.argocd\.argoproj\.io(\/(fore|back)ground)?$/;

/** Mirrors autoSync, which skips a sync that would leave nothing at all, unless `allowEmpty` is set. */
export function prunesByItself({ spec }: App, isLeftEmpty: boolean): boolean {
  const automated = get(spec, 'syncPolicy', 'automated');
  const isOn = isTrue(automated, 'prune') && getRaw(automated, 'enabled') !== 'false';
  return isOn && (!isLeftEmpty || isTrue(automated, 'allowEmpty'));
}

/** The object's own value of an option wins over the app's. `false` keeps it, and `confirm` waits for a person. */
function isHeldBy(option: 'Prune' | 'Delete', { body }: KubeObject, app: App): boolean {
  const [ofObject, ofApp] = [syncOptionsOfObject(body()), syncOptionsOfApp(app)];
  const stated = [...ofObject.values, ...ofApp.values].find((value) => value.startsWith(`${option}=`));
  return ofObject.unknown !== undefined || /=(false|confirm)$/.test(stated ?? '');
}

/** Argo CD marks no CRD as an app's own, so it knows one only if the manifest carries the mark itself. */
function isTracked({ id, body }: KubeObject, app: App): boolean {
  const label = getString(body(), 'metadata', 'labels', 'app.kubernetes.io/instance');
  return !isCrd(id) || label === app.label;
}

/** Mirrors pruneObject. Neither `Delete=false` nor Helm's `resource-policy: keep` stops it. */
export const isPruned = (object: KubeObject, app: App): boolean =>
  roleOf(object.body()) === 'resource' && isTracked(object, app) && !isHeldBy('Prune', object, app);

/** Mirrors shouldBeDeleted. `Prune=false` does not stop it. */
export const goesWithApp = (object: KubeObject, app: App): boolean =>
  roleOf(object.body()) !== 'delete-hook' &&
  !isCrd(object.id) &&
  !isHeldBy('Delete', object, app) &&
  !annotationValues(object.body(), 'helm.sh/resource-policy').includes('keep');

/** Whether its objects go when it is deleted. A set adds the finalizer, unless the template has its own or it is told not to. */
export function takesItsObjects({ node, set }: App): boolean {
  const finalizers = getTexts(node, 'metadata', 'finalizers');
  if (finalizers.length > 0 || !set) return finalizers.some(({ value }) => FINALIZER.test(value));
  return !isTrue(set.spec, 'syncPolicy', 'preserveResourcesOnDeletion');
}

/** A setting of the ApplicationSet controller: by its flag, its variable or argocd-cmd-params-cm. Empty if unset. */
function controllerSetting({ parameters, setControllers = [] }: Install, flag: string): string {
  const words = setControllers.flatMap(wordsOf).join(' ');
  const [isGiven, value = 'true'] = new RegExp(`--${flag}(?:[= ]([\\w][\\w-]*))?(?= |$)`).exec(words) ?? [];
  if (isGiven) return value;
  const variable = `ARGOCD_APPLICATIONSET_CONTROLLER_${flag.toUpperCase().replaceAll('-', '_')}`;
  const entries = setControllers.flatMap((container) => getItems(container, 'env'));
  const stated = entries.findLast((entry) => getString(entry, 'name') === variable && get(entry, 'value'));
  return getRaw(stated, 'value') || getRaw(parameters, `applicationsetcontroller.${flag.replaceAll('-', '.')}`);
}

/** Whether the set deletes an app that it no longer generates. As in DefaultPolicy, the controller's policy wins unless it allows overrides. */
export function deletesUngenerated({ spec }: Declaration, install: Install): boolean {
  const ofController = controllerSetting(install, 'policy');
  const override = controllerSetting(install, 'enable-policy-override');
  const mayOverride = override === '' ? ofController === '' : override === 'true';
  const policy = (mayOverride && getString(spec, 'syncPolicy', 'applicationsSync')) || ofController;
  return policy !== 'create-only' && policy !== 'create-update';
}
