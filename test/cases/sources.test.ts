import { describeCases } from '../support/cases.ts';

describeCases(new URL('sources', import.meta.url));
