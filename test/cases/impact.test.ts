import { describeCases } from '../support/cases.ts';

describeCases(new URL('impact', import.meta.url));
