import { nearest } from '../common/suggest.ts';

/** What `kustomize.buildOptions` turns on. */
export interface BuildOptions {
  readonly helm: boolean;
  readonly plugins: boolean;
  readonly exec: boolean;
  readonly loadsOutsideRoot: boolean;
  /** The first word that `kustomize build` refuses. */
  readonly refused?: { readonly word: string; readonly meant?: string; readonly quote: string };
}

const SWITCHES =
  'enable-helm enable-alpha-plugins enable-exec enable-star enable-managedby-label as-current-user network helm-debug stack-trace help'.split(
    ' ',
  );
const WITH_VALUE =
  'load-restrictor helm-command helm-api-versions helm-kube-version reorder output mount env network-name'.split(' ');
const RESTRICTORS = ['LoadRestrictionsNone', 'LoadRestrictionsRootOnly'];

export function parseBuildOptions(text: string): BuildOptions {
  const words = text.split(/\s+/).filter(Boolean);
  const flags = new Map<string, string>();
  let refused: BuildOptions['refused'];
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const [, name = '', value] = /^--([^=]+)(?:=(.*))?$/.exec(word) ?? [];
    if (SWITCHES.includes(name)) flags.set(name, value ?? 'true');
    else if (WITH_VALUE.includes(name)) flags.set(name, value ?? words.shift() ?? '');
    else if (/^-[eo]$/.test(word)) words.shift();
    else if (!/^-[eo]/.test(word)) {
      const meant = nearest(
        word,
        [...SWITCHES, ...WITH_VALUE].map((flag) => `--${flag}`),
      );
      refused ??= {
        word,
        meant,
        quote: word.startsWith('-') ? 'unknown flag' : 'specify one path to kustomization.yaml',
      };
    }
  }
  const restrictor = flags.get('load-restrictor');
  if (restrictor !== undefined && !RESTRICTORS.includes(restrictor)) {
    refused ??= {
      word: `--load-restrictor ${restrictor}`,
      meant: '--load-restrictor LoadRestrictionsNone',
      quote: 'illegal flag value',
    };
  }
  const isOn = (name: string): boolean => /^(1|t|true)$/i.test(flags.get(name) ?? '');
  const plugins = isOn('enable-alpha-plugins');
  return {
    helm: plugins || isOn('enable-helm'),
    plugins,
    exec: isOn('enable-exec'),
    loadsOutsideRoot: restrictor === RESTRICTORS[0],
    refused,
  };
}
