// What the text and the Markdown say alike of a change's impact. `name` shows a value from the repository.

import { IN_CLUSTER } from '../argocd/registered.ts';
import { groupBy, unique } from '../common/collections.ts';
import { clip, plural, someOf } from '../common/words.ts';
import { splitImage } from '../kube/image.ts';
import type { AppImpact, ObjectImpact } from '../report/impact.ts';
import type { Report } from '../report/report.ts';

type Name = (text: string) => string;

/** Apps that get the same change. The first speaks for all. */
export type ImpactGroup = readonly [AppImpact, ...AppImpact[]];

const APPS_NAMED = 12;
const OBJECTS_SHOWN = 8;
const MOVES_SHOWN = 10;

const editsIn = (lines: readonly string[]): string[] => lines.filter((line) => /^[+@-]/.test(line));

/** Neither the namespace nor the lines around an edit count, since environments differ in those. */
function signatureOf({ change, complete, deleted, objects, images, charts, diff }: AppImpact): string {
  const ofObjects = objects.map((one) => [
    one.change,
    one.kind,
    one.writtenName,
    one.isRace,
    one.deleted,
    one.movedTo,
    one.movedFrom,
    editsIn(one.diff()),
  ]);
  return JSON.stringify([
    change,
    complete,
    deleted,
    images,
    charts,
    change === 'changed' && editsIn(diff()),
    ofObjects,
  ]);
}

const UNPLACED = [
  'cluster',
  'generator',
  'placeholder',
  'helm-values',
  'helm-missing',
  'template-function',
  'transformer',
];

const ORDER = ['changed', 'added', 'removed'];

/** Without the apps that are deleted, which `deletionLines` lists. */
export function impactGroups({ impact = [] }: Report): ImpactGroup[] {
  const groups = [
    ...groupBy(
      impact.filter(({ deleted }) => !deleted),
      signatureOf,
    ).values(),
  ] as [AppImpact][];
  return groups.sort(([a], [b]) => ORDER.indexOf(a.change) - ORDER.indexOf(b.change));
}

/** "This change alters 2 apps and adds 1." */
export function impactLine({ impact = [], sources }: Report): string {
  const verbs = { changed: 'alters', added: 'adds', removed: 'removes' } as const;
  const parts = Object.entries(verbs).flatMap(([kind, verb]) => {
    const count = impact.filter(({ change }) => change === kind).length;
    return count > 0 ? [`${verb} ${plural(count, 'app')}`] : [];
  });
  // Such an app may load any folder, so the change may reach it unseen.
  const hasUnplaced = sources.some(({ status, reason = '' }) => status === 'unverified' && UNPLACED.includes(reason));
  const none = `alters no app${hasUnplaced ? ' whose folder is known' : ''}`;
  const last = parts.pop();
  return `This change ${parts.length > 0 ? `${parts.join(', ')} and ` : ''}${last ?? none}`;
}

function destinationsOf(apps: readonly AppImpact[], name: Name): string {
  const some = (texts: readonly string[]): string => someOf(unique(texts).filter(Boolean), 3, name);
  const known = apps.map(({ cluster }) => cluster).filter((cluster) => !cluster.includes('{{'));
  const named = some(known.map((cluster) => (cluster === IN_CLUSTER.server ? IN_CLUSTER.name : cluster)));
  const clusters = [named, known.length < apps.length ? 'clusters that its set chooses' : '']
    .filter(Boolean)
    .join(' and ');
  const namespaces = some(apps.map(({ namespace }) => namespace));
  return [clusters && `on ${clusters}`, namespaces && `in ${namespaces}`].filter(Boolean).join(', ');
}

export function titleOfGroup(group: ImpactGroup, name: Name): { apps: string; where: string } {
  const names = unique(group.map(({ app }) => app));
  const copies = group.length > names.length ? ` (${group.length} apps)` : '';
  return { apps: someOf(names, APPS_NAMED, name) + copies, where: destinationsOf(group, name) };
}

/** "Deployment web, api; Service web". What holds data comes first. */
function objectList(objects: readonly ObjectImpact[], name: Name): string {
  const dataFirst = objects.toSorted((a, b) => Number(b.holdsData) - Number(a.holdsData));
  const shown = dataFirst.slice(0, objects.length === OBJECTS_SHOWN + 1 ? undefined : OBJECTS_SHOWN);
  const rest = objects.length - shown.length;
  const labels = shown.map(({ kind, stem }) => name(clip(`${kind}/${stem}`, 160)));
  return labels.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Where only the tag moves, the name is said once. */
function imageLine(from: string, to: string, name: Name): string {
  const image = splitImage(to).name;
  const short = (text: string): string => name(clip(text.replace(/(sha256:\w{12})\w+/, '$1…'), 200));
  if (splitImage(from).name !== image || from === image || to === image) return `image ${short(from)} → ${short(to)}`;
  return `image ${short(image)}: ${short(from.slice(image.length + 1))} → ${short(to.slice(image.length + 1))}`;
}

/** One fact to a line. */
export function linesOfImpact([app, ...others]: ImpactGroup, name: Name): string[] {
  const { change, complete, objects, images, charts } = app;
  const verbOf = (object: ObjectImpact): string => {
    if (object.movedTo) return `moves to the app ${name(object.movedTo)}:`;
    if (object.movedFrom) return `takes over from the app ${name(object.movedFrom)}:`;
    if (object.change !== 'removed') return object.change === 'added' ? 'adds' : 'changes';
    if (object.deleted) return 'deletes';
    return change === 'removed' || !complete
      ? 'no longer renders'
      : 'no longer renders, but does not delete by itself,';
  };
  const hasEdits = change === 'changed' && app.diff().length > 0;
  const moreImages = images.length - MOVES_SHOWN;
  const isQuiet = complete && change === 'changed' && objects.length === 0;
  const stemsOf = (one: AppImpact): string => one.objects.map(({ stem }) => stem).join();
  const hasOtherNames = others.some((other) => stemsOf(other) !== stemsOf(app));
  const racers = unique(objects.flatMap(({ isRace, movedTo }) => (isRace && movedTo) || []));
  return [
    ...charts.map(({ name: chart, from, to }) => `chart ${name(chart)}: ${name(from)} → ${name(to)}`),
    ...images.slice(0, MOVES_SHOWN).map(({ from, to }) => imageLine(from, to, name)),
    moreImages > 0 ? `and ${plural(moreImages, 'more image')}` : '',
    hasEdits ? `changes the Application itself${isQuiet ? ', and none of its objects' : ''}` : '',
    ...[...groupBy(objects, verbOf)].map(([verb, alike]) => `${verb} ${objectList(alike, name)}`),
    racers.length > 0 ? `prunes what moves, unless ${someOf(racers, 3, name)} syncs first` : '',
    hasOtherNames ? `these are the names in ${name(app.app)}; the other apps add their own prefix or suffix` : '',
    change === 'removed' ? (app.hasFinalizer ? GO_LATER : STAY) : '',
    complete || change === 'removed' ? '' : whyIncompleteLine(app, hasEdits, name),
  ].filter(Boolean);
}

const GO_LATER =
  'its resources go when the Application is deleted, which no fully rendered app is seen to do by itself';
const STAY = 'its resources stay in the cluster, since it has no finalizer that deletes them';

function whyIncompleteLine({ change, objects, reasons }: AppImpact, hasEdits: boolean, name: Name): string {
  const state = `not fully rendered${reasons.length > 0 ? ` (${someOf(reasons, 3, name)})` : ''}`;
  if (change === 'added')
    return `${state}, so it may have ${objects.length > 0 ? 'more ' : ''}objects that are not listed`;
  if (objects.length > 0) return `${state}, so more may change`;
  return `${hasEdits ? '' : 'what it reads changes, but it is '}${state}, so its objects were not compared`;
}

/** The apps and the objects that Argo CD deletes, one app to a line. Those that lose data come first. */
export function deletionLines({ impact = [] }: Report, name: Name): string[] {
  const losses = impact.flatMap((app) => {
    const objects = app.objects.filter(({ deleted }) => deleted);
    return app.deleted || objects.length > 0
      ? [{ app, objects, hasData: objects.some(({ holdsData }) => holdsData) }]
      : [];
  });
  return losses
    .sort((a, b) => Number(b.hasData) - Number(a.hasData) || Number(b.app.deleted) - Number(a.app.deleted))
    .map(({ app, objects }) => {
      // An app that moves to another namespace prunes from the old one.
      const namespaces = unique(objects.map(({ namespace }) => namespace)).filter(Boolean);
      const places = namespaces.length > 0 ? namespaces.map((namespace) => ({ ...app, namespace })) : [app];
      const place = `${name(app.app)} (${destinationsOf(places, name)})`;
      if (!app.deleted) return `${place} prunes ${objectList(objects, name)}`;
      const moved = unique(app.objects.flatMap(({ movedTo }) => movedTo ?? []));
      const parts = [
        objects.length > 0 ? `with ${objectList(objects, name)}` : '',
        app.complete ? '' : 'with its resources, which were not rendered',
        moved.length > 0 ? `and what moves to ${someOf(moved, 3, name)} may be deleted and made anew` : '',
      ];
      return [`the app ${place}`, ...parts.filter(Boolean)].join(', ');
    });
}

/** The diffs of an app and of its objects, each under a heading. */
export function diffOfApp(app: AppImpact): string[] {
  const part = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`# ${title}`, ...lines] : [];
  const changedFirst = app.objects.toSorted((a, b) => ORDER.indexOf(a.change) - ORDER.indexOf(b.change));
  return [
    ...part(`Application ${app.app}`, app.diff()),
    ...changedFirst.flatMap(({ kind, namespace, stem, diff }) =>
      part(`${kind} ${namespace ? `${namespace}/` : ''}${stem}`, diff()),
    ),
  ];
}

export function coverageFall({ impact = [] }: Report, name: Name): string[] {
  const apps = unique(impact.filter(({ isLessCovered }) => isLessCovered).map(({ app }) => app));
  const verb = apps.length === 1 ? 'was' : 'were';
  return apps.length > 0
    ? [`Coverage falls: ${someOf(apps, APPS_NAMED, name)} ${verb} fully rendered before this change`]
    : [];
}
