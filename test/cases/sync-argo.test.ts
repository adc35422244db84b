import { describeCases } from '../support/cases.ts';

describeCases(new URL('sync-argo', import.meta.url));
