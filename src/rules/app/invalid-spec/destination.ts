import type { App } from '../../../argocd/application.ts';
import { fieldOf } from '../../../argocd/source/spec.ts';
import type { Model } from '../../../load/model.ts';
import { get, isText } from '../../../yaml/node.ts';
import type { Diagnostic } from '../../diagnostic.ts';
import { consequence } from '../../shared/sources.ts';

const LOOKS_LIKE_ADDRESS = /:\/\/|\.|:\d/;

export function* inDestination(app: App, { clusters }: Model): Generator<Diagnostic> {
  const destination = get(app.spec, 'destination');
  if (destination?.kind !== 'map') return;
  const keys = [...destination.fields.keys()];
  const [server, name] = [fieldOf(destination, 'server'), fieldOf(destination, 'name')];
  const isByReference = (app.set ?? app).isCrossplane && keys.some((key) => /(Ref|Selector)$/.test(key));
  if (isText(server) && isText(name)) {
    yield {
      at: keys.indexOf('name') > keys.indexOf('server') ? name : server,
      message: 'the destination has both a server and a name',
      help: `Keep one. ${consequence(app, "application destination can't have both name and server defined")}`,
    };
  } else if (!server && !name && !isByReference && !app.isPartial) {
    yield {
      at: destination,
      message: 'the destination has neither a server nor a name',
      help: consequence(app, 'Destination server missing from app spec'),
    };
  } else if (isText(server) && !LOOKS_LIKE_ADDRESS.test(server.value)) {
    const isName = server.value === 'in-cluster' || clusters.some((cluster) => cluster.name === server.value);
    const advice = `${isName ? 'That' : 'If that'} is a cluster's name: write it under "name". `;
    const help = advice + consequence(app, `cluster "${server.value}" not found`);
    yield { at: server, severity: 'warning', message: `the server "${server.value}" is not a URL`, help };
  }
}
