import { describeCases } from '../support/cases.ts';

describeCases(new URL('changes', import.meta.url));
