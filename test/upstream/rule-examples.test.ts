import { describeExamples } from '../rules/examples.ts';

describeExamples('helm');
describeExamples('jsonnet');
