export type Severity = 'error' | 'warning' | 'notice';

const RANK: Readonly<Record<Severity, number>> = { error: 2, warning: 1, notice: 0 };
export const rankOf = ({ severity }: { readonly severity: Severity }): number => RANK[severity];
