### Operational analytics.

mcpAdminContracts-action-listAnalyticsMetrics-title = List analytics metrics
mcpAdminContracts-action-listAnalyticsMetrics-description = List the metrics that an analytics query may name. No other metric can be queried.
mcpAdminContracts-action-listAnalyticsMetrics-note = Answered from the whitelist alone, without reading any analytics data.

mcpAdminContracts-action-listAnalyticsDimensions-title = List analytics dimensions
mcpAdminContracts-action-listAnalyticsDimensions-description = List the dimensions by which an analytics query may break a metric down.
mcpAdminContracts-action-listAnalyticsDimensions-note = Answered from the whitelist alone, without reading any analytics data.

mcpAdminContracts-action-runAnalyticsQuery-title = Run analytics query
mcpAdminContracts-action-runAnalyticsQuery-description = Report on one operational metric over recent hours. The dimension must fit the metric: totalEvents takes timeline, source, component or action; errorEvents and fatalEvents take timeline or errorFingerprint; uniqueIdentities and uniqueIpHashes take timeline; thresholdTriggerCount takes errorFingerprint.
mcpAdminContracts-action-runAnalyticsQuery-note = The host reads its analytics report, turning thresholdWindowMinutes into thresholdWindowMs, and keeps the sections that the metric yields.

mcpAdminContracts-action-runAnalyticsPreset-title = Run analytics preset
mcpAdminContracts-action-runAnalyticsPreset-description = Run a ready-made operational report: adminOverview for traffic and its top sources, recentErrors for frequent errors and bursts, or notificationsHealth for alert policies and advisories. Start here for a general question about health.
mcpAdminContracts-action-runAnalyticsPreset-note = For notificationsHealth the host reads alert-policies and advisories under /api/ops/analytics/ instead of the report.
