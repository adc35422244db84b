import { describeCases } from '../support/cases.ts';

describeCases(new URL('jsonnet', import.meta.url));
