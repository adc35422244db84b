// The wording of a change's impact, which the text and the Markdown formats share.

import { IN_CLUSTER } from '../argocd/registered.ts';
import { groupBy, unique } from '../common/collections.ts';
import { clip, plural, someOf } from '../common/words.ts';
import type { ChangeKind } from '../impact/app-change.ts';
import { splitImage } from '../kube/image.ts';
import type { AppImpact, ObjectImpact } from '../report/impact.ts';
import type { Report } from '../report/report.ts';

/** Escapes or decorates a value from the repository, as the format needs. */
export type Show = (text: string) => string;

/** Apps that get the same change. Only the first one's is shown. */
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

/** The reasons that can leave a source's folder unknown. Such a source may load any, so a change may reach it unseen. */
const UNKNOWN_FOLDER_REASONS = [
  'cluster',
  'generator',
  'placeholder',
  'helm-values',
  'helm-missing',
  'template-function',
  'transformer',
];

const CHANGE_ORDER: readonly ChangeKind[] = ['changed', 'added', 'removed'];

const byChange = (a: { change: ChangeKind }, b: { change: ChangeKind }): number =>
  CHANGE_ORDER.indexOf(a.change) - CHANGE_ORDER.indexOf(b.change);

/** Without the apps that are deleted, which `deletionLines` lists. */
export function impactGroups({ impact = [] }: Report): ImpactGroup[] {
  const remaining = impact.filter(({ deleted }) => !deleted);
  const groups = [...groupBy(remaining, signatureOf).values()] as [AppImpact, ...AppImpact[]][];
  return groups.sort(([a], [b]) => byChange(a, b));
}

/** "This change alters 2 apps and adds 1." */
export function impactLine({ impact = [], sources }: Report): string {
  const verbs = { changed: 'alters', added: 'adds', removed: 'removes' } as const;
  const parts = Object.entries(verbs).flatMap(([kind, verb]) => {
    const count = impact.filter(({ change }) => change === kind).length;
    return count > 0 ? [`${verb} ${plural(count, 'app')}`] : [];
  });
  const last = parts.pop();
  if (last) return parts.length > 0 ? `This change ${parts.join(', ')} and ${last}` : `This change ${last}`;
  const hasUnknownFolder = sources.some(
    ({ status, reason = '' }) => status === 'unverified' && UNKNOWN_FOLDER_REASONS.includes(reason),
  );
  return hasUnknownFolder ? 'This change alters no app whose folder is known' : 'This change alters no app';
}

function destinationsOf(apps: readonly AppImpact[], show: Show): string {
  const some = (texts: readonly string[]): string => someOf(unique(texts).filter(Boolean), 3, show);
  const known = apps.map(({ cluster }) => cluster).filter((cluster) => !cluster.includes('{{'));
  const named = some(known.map((cluster) => (cluster === IN_CLUSTER.server ? IN_CLUSTER.name : cluster)));
  const clusters = [named, known.length < apps.length ? 'clusters that its set chooses' : '']
    .filter(Boolean)
    .join(' and ');
  const namespaces = some(apps.map(({ namespace }) => namespace));
  return [clusters && `on ${clusters}`, namespaces && `in ${namespaces}`].filter(Boolean).join(', ');
}

export function titleOfGroup(group: ImpactGroup, show: Show): { apps: string; where: string } {
  const names = unique(group.map(({ app }) => app));
  const copies = group.length > names.length ? ` (${group.length} apps)` : '';
  return { apps: someOf(names, APPS_NAMED, show) + copies, where: destinationsOf(group, show) };
}

/** "Deployment/web, Service/web and 3 more". What holds data comes first. */
function objectList(objects: readonly ObjectImpact[], show: Show): string {
  const dataFirst = objects.toSorted((a, b) => Number(b.holdsData) - Number(a.holdsData));
  // "and 1 more" would take the room of that one.
  const shown = objects.length <= OBJECTS_SHOWN + 1 ? dataFirst : dataFirst.slice(0, OBJECTS_SHOWN);
  const rest = objects.length - shown.length;
  const labels = shown.map(({ kind, stem }) => show(clip(`${kind}/${stem}`, 160)));
  return labels.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Where only the tag moves, the name is said once. */
function imageLine(from: string, to: string, show: Show): string {
  const image = splitImage(to).name;
  const short = (text: string): string => show(clip(text.replace(/(sha256:\w{12})\w+/, '$1…'), 200));
  if (splitImage(from).name !== image || from === image || to === image) return `image ${short(from)} → ${short(to)}`;
  return `image ${short(image)}: ${short(from.slice(image.length + 1))} → ${short(to.slice(image.length + 1))}`;
}

/** One fact to a line. */
export function linesOfImpact([app, ...others]: ImpactGroup, show: Show): string[] {
  const { change, complete, objects, images, charts } = app;
  const verbOf = (object: ObjectImpact): string => {
    if (object.movedTo) return `moves to the app ${show(object.movedTo)}:`;
    if (object.movedFrom) return `takes over from the app ${show(object.movedFrom)}:`;
    if (object.change !== 'removed') return object.change === 'added' ? 'adds' : 'changes';
    if (object.deleted) return 'deletes';
    return change === 'removed' || !complete
      ? 'no longer renders'
      : 'no longer renders, but does not delete by itself,';
  };
  const hasEdits = change === 'changed' && app.diff().length > 0;
  const moreImages = images.length - MOVES_SHOWN;
  const keepsItsObjects = complete && change === 'changed' && objects.length === 0;
  const stemsOf = (one: AppImpact): string => one.objects.map(({ stem }) => stem).join();
  const hasOtherNames = others.some((other) => stemsOf(other) !== stemsOf(app));
  const racingApps = unique(objects.filter(({ isRace }) => isRace).flatMap(({ movedTo }) => movedTo || []));

  const lines = [
    ...charts.map((chart) => `chart ${show(chart.name)}: ${show(chart.from)} → ${show(chart.to)}`),
    ...images.slice(0, MOVES_SHOWN).map(({ from, to }) => imageLine(from, to, show)),
  ];
  if (moreImages > 0) lines.push(`and ${plural(moreImages, 'more image')}`);
  if (hasEdits) lines.push(`changes the Application itself${keepsItsObjects ? ', and none of its objects' : ''}`);
  for (const [verb, alike] of groupBy(objects, verbOf)) lines.push(`${verb} ${objectList(alike, show)}`);
  if (racingApps.length > 0) lines.push(`prunes what moves, unless ${someOf(racingApps, 3, show)} syncs first`);
  if (hasOtherNames)
    lines.push(`these are the names in ${show(app.app)}; the other apps add their own prefix or suffix`);
  if (change === 'removed') lines.push(app.hasFinalizer ? RESOURCES_GO_LATER : RESOURCES_STAY);
  else if (!complete) lines.push(whyIncompleteLine(app, hasEdits, show));
  return lines;
}

const RESOURCES_GO_LATER =
  'its resources go when the Application is deleted, which no fully rendered app is seen to do by itself';
const RESOURCES_STAY = 'its resources stay in the cluster, since it has no finalizer that deletes them';

function whyIncompleteLine({ change, objects, reasons }: AppImpact, hasEdits: boolean, show: Show): string {
  const state = `not fully rendered${reasons.length > 0 ? ` (${someOf(reasons, 3, show)})` : ''}`;
  if (change === 'added')
    return `${state}, so it may have ${objects.length > 0 ? 'more ' : ''}objects that are not listed`;
  if (objects.length > 0) return `${state}, so more may change`;
  return `${hasEdits ? '' : 'what it reads changes, but it is '}${state}, so its objects were not compared`;
}

/** The apps and the objects that Argo CD deletes, one app to a line. Those that lose data come first. */
export function deletionLines({ impact = [] }: Report, show: Show): string[] {
  const losses = impact.flatMap((app) => {
    const objects = app.objects.filter(({ deleted }) => deleted);
    if (!app.deleted && objects.length === 0) return [];
    return [{ app, objects, hasData: objects.some(({ holdsData }) => holdsData) }];
  });
  return losses
    .sort((a, b) => Number(b.hasData) - Number(a.hasData) || Number(b.app.deleted) - Number(a.app.deleted))
    .map(({ app, objects }) => {
      // An app that moves to another namespace prunes from the old one.
      const namespaces = unique(objects.map(({ namespace }) => namespace)).filter(Boolean);
      const places = namespaces.length > 0 ? namespaces.map((namespace) => ({ ...app, namespace })) : [app];
      const place = `${show(app.app)} (${destinationsOf(places, show)})`;
      if (!app.deleted) return `${place} prunes ${objectList(objects, show)}`;
      const moved = unique(app.objects.flatMap(({ movedTo }) => movedTo ?? []));
      const parts = [
        objects.length > 0 ? `with ${objectList(objects, show)}` : '',
        app.complete ? '' : 'with its resources, which were not rendered',
        moved.length > 0 ? `and what moves to ${someOf(moved, 3, show)} may be deleted and made anew` : '',
      ];
      return [`the app ${place}`, ...parts.filter(Boolean)].join(', ');
    });
}

/** The diffs of an app and of its objects, each under a heading. */
export function diffOfApp(app: AppImpact): string[] {
  const part = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? [`# ${title}`, ...lines] : [];
  const changedFirst = app.objects.toSorted(byChange);
  return [
    ...part(`Application ${app.app}`, app.diff()),
    ...changedFirst.flatMap(({ kind, namespace, stem, diff }) =>
      part(`${kind} ${namespace ? `${namespace}/` : ''}${stem}`, diff()),
    ),
  ];
}

export function coverageFall({ impact = [] }: Report, show: Show): string[] {
  const apps = unique(impact.filter(({ isLessCovered }) => isLessCovered).map(({ app }) => app));
  if (apps.length === 0) return [];
  const verb = apps.length === 1 ? 'was' : 'were';
  return [`Coverage falls: ${someOf(apps, APPS_NAMED, show)} ${verb} fully rendered before this change`];
}
