import { describeCases } from '../support/cases.ts';

describeCases(new URL('core', import.meta.url));
