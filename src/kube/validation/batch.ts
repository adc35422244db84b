// Jobs and CronJobs (pkg/apis/batch/validation).

import { scheduleProblem, TIME_ZONE_PREFIX } from '../schedule.ts';
import {
  all,
  fields,
  fromRelease,
  inQuotes,
  inReleases,
  matches,
  missing,
  notNegative,
  oneOf,
  required,
} from './checks.ts';
import type { Check } from './field.ts';
import { atMostLong, dnsSubdomain } from './formats.ts';
import type { Family } from './kind.ts';
import { checkMounts, hasImage } from './pod.ts';
import { podTemplate } from './workloads.ts';

const restartPolicy: Check = (field) => {
  if (field.isEmpty) missing(field, { advice: "A Job's pods need OnFailure or Never." });
  else oneOf('OnFailure', 'Never')(field);
};

const jobSpec = fields({
  template: [required, podTemplate(fields({ restartPolicy }), checkMounts)],
  parallelism: notNegative,
  completions: notNegative,
  backoffLimit: notNegative,
  activeDeadlineSeconds: notNegative,
  ttlSecondsAfterFinished: notNegative,
  completionMode: fromRelease(22, oneOf('NonIndexed', 'Indexed')),
});

const schedule: Check = (field) => {
  const advice = field.text === '' ? undefined : scheduleProblem(field.text);
  if (advice) field.report({ message: `${inQuotes(field.text)} is not a valid schedule`, advice });
};

const withoutTimeZone = matches({
  noun: 'allowed to name a time zone',
  advice: 'Move it to spec.timeZone.',
  test: (text) => !TIME_ZONE_PREFIX.test(text),
});

const cronJobSpec = fields({
  schedule: [required, schedule, inReleases(29, Infinity, withoutTimeZone)],
  concurrencyPolicy: oneOf('Allow', 'Forbid', 'Replace'),
  startingDeadlineSeconds: notNegative,
  successfulJobsHistoryLimit: notNegative,
  failedJobsHistoryLimit: notNegative,
  jobTemplate: [required, fields({ spec: [required, jobSpec] })],
});

/** The server puts a Job's name into a label of its pods, unless the Job has a selector of its own. */
const nameFitsLabel: Check = (job) => {
  if (job.at('spec', 'manualSelector').isEmpty) atMostLong(63)(job.at('metadata', 'name'));
};

export const BATCH: Family = {
  'batch/v1 Job': {
    check: fields({ spec: [required, jobSpec] }, nameFitsLabel),
    isWhole: (job) => hasImage(job.at('spec', 'template', 'spec')),
  },
  'batch/v1 CronJob': {
    name: all([dnsSubdomain, atMostLong(52)]),
    check: fields({ spec: [required, cronJobSpec] }),
    isWhole: (job) =>
      !job.at('spec', 'schedule').isEmpty && hasImage(job.at('spec', 'jobTemplate', 'spec', 'template', 'spec')),
  },
};
