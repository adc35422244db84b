import { describeCases } from '../support/cases.ts';

describeCases(new URL('kustomize', import.meta.url));
