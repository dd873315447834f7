import type { ReactNode } from 'react';
import type { Role } from '../../operations/operation.ts';
import { ActionsPage } from '../acts/actions-page.tsx';
import { AlertsPage } from '../alerts/alerts-page.tsx';
import { AuditPage } from '../audit/audit-page.tsx';
import { FilePage } from '../file/file-page.tsx';
import { FilesPage } from '../files/files-page.tsx';
import { HistoryPage } from '../history/history-page.tsx';
import { ReconciliationPage } from '../reconciliation/reconciliation-page.tsx';
import { ReportPage } from '../reports/report-page.tsx';
import { ReportsPage } from '../reports/reports-page.tsx';
import { SearchPage } from '../search/search-page.tsx';
import { TablePage } from '../tables/table-page.tsx';
import { TablesPage } from '../tables/tables-page.tsx';
import { OverviewPage } from '../today/overview-page.tsx';
import { TodayPage } from '../today/today-page.tsx';
import { TrialPage } from '../trial/trial-page.tsx';
import type { IconName } from '../ui/icon.tsx';
import { useAbout, useMay } from './session.ts';

export interface Section {
  readonly path: string;
  readonly title: string;
  readonly icon: IconName;
  /** Its part of the menu. One with none is not listed. */
  readonly group?: 'server' | 'day' | 'data' | 'tools';
  readonly role?: Role;
  /** `item` is the second part of the path. */
  page(item?: string): ReactNode;
}

const sections: readonly Section[] = [
  { path: 'overview', title: 'All workspaces', icon: 'grid', group: 'server', page: () => <OverviewPage /> },
  { path: '', title: 'Today', icon: 'today', group: 'day', page: () => <TodayPage /> },
  { path: 'alerts', title: 'Alerts', icon: 'bell', group: 'day', page: () => <AlertsPage /> },
  {
    path: 'files',
    title: 'Files',
    icon: 'file',
    group: 'day',
    page: (id) => (id ? <FilePage id={Number(id)} /> : <FilesPage />),
  },
  { path: 'history', title: 'History', icon: 'calendar', group: 'day', page: () => <HistoryPage /> },
  { path: 'reconciliation', title: 'Reconciliation', icon: 'scales', group: 'day', page: () => <ReconciliationPage /> },
  {
    path: 'reports',
    title: 'Reports',
    icon: 'chart',
    group: 'data',
    page: (name) => (name ? <ReportPage name={name} /> : <ReportsPage />),
  },
  {
    path: 'tables',
    title: 'Tables',
    icon: 'table',
    group: 'data',
    page: (name) => (name ? <TablePage name={name} /> : <TablesPage />),
  },
  { path: 'actions', title: 'Actions', icon: 'bolt', group: 'data', role: 'operator', page: () => <ActionsPage /> },
  { path: 'try', title: 'Try a file', icon: 'trial', group: 'tools', role: 'operator', page: () => <TrialPage /> },
  { path: 'audit', title: 'Audit trail', icon: 'shield', group: 'tools', page: () => <AuditPage /> },
  { path: 'search', title: 'Search', icon: 'search', page: () => <SearchPage /> },
];

/** Those that this person is offered. */
export function useSections(): Section[] {
  const [may, { siblings }] = [useMay(), useAbout()];
  return sections.filter(({ role = 'viewer', group }) => may(role) && (group !== 'server' || siblings.length > 0));
}
