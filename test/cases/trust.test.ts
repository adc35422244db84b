import { describeCases } from '../support/cases.ts';

describeCases(new URL('trust', import.meta.url));
