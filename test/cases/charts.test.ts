import { describeCases } from '../support/cases.ts';

describeCases(new URL('charts', import.meta.url));
