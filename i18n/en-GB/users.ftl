### User aggregation.

mcpAdminContracts-action-listAggregationMetrics-title = List aggregation metrics
mcpAdminContracts-action-listAggregationMetrics-description = List the metrics that a user aggregation may count.

mcpAdminContracts-action-listAggregationDimensions-title = List aggregation dimensions
mcpAdminContracts-action-listAggregationDimensions-description = List the attributes by which users may be grouped and counted.

mcpAdminContracts-action-aggregateUsers-title = Aggregate users
mcpAdminContracts-action-aggregateUsers-description = Count users, grouped by one attribute. It never returns an individual user, and hides small groups, so the counts may not add up to all users.
mcpAdminContracts-action-aggregateUsers-note = The summary says how many groups were hidden as too small or dropped by the limit.

mcpAdminContracts-action-aggregateUsersByPreset-title = Aggregate users by preset
mcpAdminContracts-action-aggregateUsersByPreset-description = Count users by account state, notification preference or account age, with a ready-made grouping. It never returns an individual user, and hides small groups.
