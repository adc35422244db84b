import type { App } from '../../argocd/application.ts';
import { unique } from '../../common/collections.ts';
import type { Model } from '../../load/model.ts';
import { type Producer, producersIn, sourcesOfProducer } from '../../load/producer.ts';

/** The groups of apps that are applied together: those of one file, build or chart, and those of one directory app. */
export function siblingApps(model: Model): App[][] {
  const modelApps = new Set(model.apps);
  const appsOf = ({ apps }: Producer): App[] => apps.filter((app) => modelApps.has(app));
  const producers = producersIn(model.checkout, model);
  const directories = producers
    .flatMap(sourcesOfProducer)
    .map(model.childrenOf)
    .filter((files) => files.length > 1);
  return [...producers.map(appsOf), ...unique(directories).map((files) => files.flatMap(appsOf))];
}
