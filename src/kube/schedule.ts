// A CronJob's schedule, as ParseStandard of github.com/robfig/cron reads it.

interface Column {
  readonly noun: string;
  readonly least: number;
  readonly most: number;
  /** The names of its values, from the least. */
  readonly names?: readonly string[];
}

const COLUMNS: readonly Column[] = [
  { noun: 'minute', least: 0, most: 59 },
  { noun: 'hour', least: 0, most: 23 },
  { noun: 'day of the month', least: 1, most: 31 },
  { noun: 'month', least: 1, most: 12, names: 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ') },
  { noun: 'weekday', least: 0, most: 6, names: 'sun mon tue wed thu fri sat'.split(' ') },
];

const DESCRIPTOR = /^@(yearly|annually|monthly|weekly|daily|midnight|hourly)$/;
const INTERVAL = /^@every [-+]?(0|((\d+(\.\d*)?|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;

export const TIME_ZONE_PREFIX = /^(CRON_)?TZ=\S* +/;

/** What is wrong with a schedule, as a sentence, if anything is. */
export function scheduleProblem(schedule: string): string | undefined {
  const text = schedule.replace(TIME_ZONE_PREFIX, '');
  if (text.startsWith('@')) {
    if (DESCRIPTOR.test(text.trim()) || INTERVAL.test(text.trim())) return undefined;
    return 'Use @yearly, @monthly, @weekly, @daily, @hourly, or @every with a duration such as 1h30m.';
  }
  const parts = text.trim().split(/\s+/);
  if (parts.length !== COLUMNS.length) return `It has ${parts.length} fields, and needs five, from minute to weekday.`;
  for (const [index, column] of COLUMNS.entries()) {
    const wrong = parts[index]?.split(',').find((range) => range !== '' && !isRange(range, column));
    if (wrong) return `"${wrong}" is no ${column.noun}; those run from ${column.least} to ${column.most}.`;
  }
  return undefined;
}

const integerIn = (text: string): number => (/^\+?\d+$/.test(text) ? Number(text) : Number.NaN);

function isRange(text: string, { least, most, names = [] }: Column): boolean {
  const [range = '', step = '1', ...moreSteps] = text.split('/');
  if (moreSteps.length > 0 || !(integerIn(step) > 0)) return false;
  const [low = '', high = low, ...moreBounds] = range.split('-');
  if (low === '*' || low === '?') return true;
  const valueIn = (bound: string): number => {
    const index = names.indexOf(bound.toLowerCase());
    return index < 0 ? integerIn(bound) : least + index;
  };
  return moreBounds.length === 0 && valueIn(low) >= least && valueIn(low) <= valueIn(high) && valueIn(high) <= most;
}
