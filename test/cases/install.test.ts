import { describeCases } from '../support/cases.ts';

describeCases(new URL('install', import.meta.url));
