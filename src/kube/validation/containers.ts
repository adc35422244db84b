// A container, apart from what it needs of its pod (validateContainerCommon).

import {
  all,
  atMostOne,
  between,
  depending,
  distinct,
  each,
  exactlyOne,
  fields,
  forbidden,
  matches,
  missing,
  notNegative,
  oneOf,
  required,
  unlessZero,
  upToRelease,
} from './checks.ts';
import { against, type Check } from './field.ts';
import {
  dataKey,
  descendingPath,
  dnsLabel,
  dnsSubdomain,
  noBackstep,
  portName,
  portNumber,
  portNumberOrName,
  protocol,
} from './formats.ts';
import { resourceRequirements } from './resources.ts';

const ENV_FIELDS = [
  'metadata.name',
  'metadata.namespace',
  'metadata.uid',
  'spec.nodeName',
  'spec.serviceAccountName',
  'status.hostIP',
  'status.hostIPs',
  'status.podIP',
  'status.podIPs',
];

/** A reference to one of the pod's own fields, or to one label or annotation. */
export function fieldRef(allowed: readonly string[]): Check {
  const fieldPath = matches({
    noun: 'a field that a pod can read here',
    advice: `Use one of ${allowed.join(', ')}, metadata.labels['KEY'] and metadata.annotations['KEY'].`,
    // spec.host is an old name of spec.nodeName.
    test: (path) => allowed.includes(path) || /^(metadata\.(labels|annotations)\['.+'\]|spec\.host)$/.test(path),
  });
  return fields({ fieldPath: [required, fieldPath], apiVersion: oneOf('v1') });
}

export const containerResource: Check = all([
  required,
  matches({
    noun: 'a resource of a container',
    advice: 'Write limits.NAME or requests.NAME, as in limits.memory.',
    test: (text) => /^(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)$/.test(text),
  }),
]);

const envName = all([
  matches({
    noun: 'a valid name',
    advice: 'Use printable ASCII, and no "=".',
    test: (text) => /^[ -<>-~]+$/.test(text),
  }),
  upToRelease(
    31,
    matches({
      noun: 'a valid name before Kubernetes 1.32',
      advice: 'Use letters, digits, "_", "-" and ".", and no digit at the start.',
      test: (text) => /^[A-Za-z_.-][\w.-]*$/.test(text),
    }),
  ),
]);

const keyRef = fields({ name: [required, dnsSubdomain], key: [required, dataKey] });

const valueFrom = fields(
  {
    fieldRef: fieldRef(ENV_FIELDS),
    resourceFieldRef: fields({ resource: containerResource }),
    configMapKeyRef: keyRef,
    secretKeyRef: keyRef,
  },
  exactlyOne('fieldRef', 'resourceFieldRef', 'configMapKeyRef', 'secretKeyRef', 'fileKeyRef'),
);

const envVar = fields({ name: [required, envName], valueFrom }, atMostOne('value', 'valueFrom'));

/** The server checks this name as it would a prefix, which may end in a dash. */
const envSourceName = matches({
  noun: 'a valid name',
  advice: 'Use lower-case letters, digits, "-" and ".".',
  test: (text) => /^[a-z\d][a-z\d.-]*$/.test(text),
});
const envSource = fields({ name: [required, envSourceName] });
const envFrom = fields(
  { prefix: envName, configMapRef: envSource, secretRef: envSource },
  exactlyOne('configMapRef', 'secretRef'),
);

const port = fields({
  name: portName,
  containerPort: [required, portNumber],
  hostPort: unlessZero(portNumber),
  protocol,
});

const headerName = matches({
  noun: 'a valid header name',
  advice: 'Use letters, digits and "-".',
  test: (text) => /^[A-Za-z\d-]+$/.test(text),
});

const ACTIONS = {
  exec: fields({ command: required }),
  httpGet: fields({
    port: [required, portNumberOrName],
    scheme: oneOf('HTTP', 'HTTPS'),
    httpHeaders: each(fields({ name: [required, headerName] })),
  }),
  tcpSocket: fields({ port: [required, portNumberOrName] }),
};

const probe = fields(
  {
    ...ACTIONS,
    grpc: fields({ port: [required, portNumber] }),
    initialDelaySeconds: notNegative,
    timeoutSeconds: notNegative,
    periodSeconds: notNegative,
    successThreshold: notNegative,
    failureThreshold: notNegative,
  },
  exactlyOne('exec', 'httpGet', 'tcpSocket', 'grpc'),
);

const succeedsOnce: Check = (field) => {
  if ((field.number ?? 0) > 1) field.report({ message: `${field.name} must be 1, but is ${field.number}` });
};

const restartingProbe = all([probe, fields({ successThreshold: succeedsOnce })]);
const hook = fields(ACTIONS, exactlyOne('exec', 'httpGet', 'tcpSocket', 'sleep'));

export const userId: Check = between(0, 2 ** 31 - 1);

const withoutProfile = fields({ localhostProfile: forbidden('unless the type is Localhost') });

export const securityProfile: Check = fields(
  { type: [required, oneOf('RuntimeDefault', 'Unconfined', 'Localhost')] },
  depending('type', {
    Localhost: (profile) => {
      if (!profile.at('localhostProfile').node) missing(profile.at('localhostProfile'));
    },
    RuntimeDefault: withoutProfile,
    Unconfined: withoutProfile,
  }),
);

const privilegedMayEscalate: Check = (context) => {
  const [privileged, escalation] = [context.at('privileged'), context.at('allowPrivilegeEscalation')];
  if (!privileged.isTrue || escalation.node?.kind !== 'scalar' || escalation.node.value !== false) return;
  const message = 'allowPrivilegeEscalation cannot be false in a privileged container';
  escalation.report({ message, ...against(privileged) });
};

const securityContext = fields(
  { runAsUser: userId, runAsGroup: userId, seccompProfile: securityProfile, appArmorProfile: securityProfile },
  privilegedMayEscalate,
);

const mount = fields(
  {
    name: required,
    mountPath: required,
    subPath: descendingPath,
    subPathExpr: descendingPath,
    mountPropagation: oneOf('None', 'HostToContainer', 'Bidirectional'),
  },
  atMostOne('subPath', 'subPathExpr'),
);

const bidirectionalIsPrivileged: Check = (container) => {
  const privileged = container.at('securityContext', 'privileged');
  if (privileged.isTrue) return;
  for (const propagation of container.at('volumeMounts').items.map((item) => item.at('mountPropagation'))) {
    if (propagation.text !== 'Bidirectional') continue;
    propagation.report({
      kind: privileged.node ? 'value' : 'missing',
      message: 'Bidirectional mount propagation needs a privileged container',
      advice: 'Set securityContext.privileged, or use HostToContainer.',
      basis: [container.at('securityContext').node],
    });
  }
};

export const container: Check = fields(
  {
    name: [required, dnsLabel],
    image: required,
    imagePullPolicy: oneOf('Always', 'IfNotPresent', 'Never'),
    terminationMessagePolicy: oneOf('File', 'FallbackToLogsOnError'),
    ports: [each(port), distinct('name')],
    env: each(envVar),
    envFrom: each(envFrom),
    resources: resourceRequirements,
    volumeMounts: [each(mount), distinct('mountPath')],
    volumeDevices: each(fields({ name: required, devicePath: [required, noBackstep] })),
    livenessProbe: restartingProbe,
    startupProbe: restartingProbe,
    readinessProbe: probe,
    lifecycle: fields({ postStart: hook, preStop: hook }),
    securityContext,
  },
  bidirectionalIsPrivileged,
);

const onlyInSidecar = forbidden('in an init container without restartPolicy: Always');

export const initContainer: Check = all([
  container,
  // The last two are behind a feature gate from 1.34.
  fields({ restartPolicy: oneOf('Always', 'OnFailure', 'Never') }),
  depending('restartPolicy', {
    '': fields({
      livenessProbe: onlyInSidecar,
      readinessProbe: onlyInSidecar,
      startupProbe: onlyInSidecar,
      lifecycle: onlyInSidecar,
    }),
  }),
]);
