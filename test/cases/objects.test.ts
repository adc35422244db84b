import { describeCases } from '../support/cases.ts';

describeCases(new URL('objects', import.meta.url));
