### Feedback reads.

mcpAdminContracts-privacy-publicSafeStructuredOnly-note = Only counts, closed classifications and validated records are returned. Nothing that a person wrote, and nothing that could identify them or their device, can be had through these reads.

mcpAdminContracts-action-getFeedbackBugHealth-title = Get feedback bug health
mcpAdminContracts-action-getFeedbackBugHealth-description = Read hourly counts of users' bug reports by severity, part of the product, build and renderer, each compared with earlier hours. Use it to see whether a release made things worse. A week is up to 168 reports, so ask for the shortest period that answers.
mcpAdminContracts-action-getFeedbackBugHealth-note = Reads reports that are already materialised, and never scans single records.

mcpAdminContracts-action-getFeedbackSatisfaction-title = Get feedback satisfaction
mcpAdminContracts-action-getFeedbackSatisfaction-description = Read daily star ratings, tone and rolling averages from users' reviews. A day without reviews has no mean, which is not a low rating.
mcpAdminContracts-action-getFeedbackSatisfaction-note = Reads reports that are already materialised, one for each day.

mcpAdminContracts-action-listFeedbackAlerts-title = List feedback alerts
mcpAdminContracts-action-listFeedbackAlerts-description = List what recent bug and satisfaction reports flag for attention, with suggested next steps. Start here to learn whether anything in feedback is wrong.
mcpAdminContracts-action-listFeedbackAlerts-note = Lists the advisories stored in reports. Reading one neither raises nor clears it.

mcpAdminContracts-action-getFeedbackFreshness-title = Get feedback freshness
mcpAdminContracts-action-getFeedbackFreshness-description = Check whether the jobs that make feedback reports are keeping up. Do this before you take an empty or quiet report as good news.
mcpAdminContracts-action-getFeedbackFreshness-note = Reads each processor's last checkpoint, and starts no run.

mcpAdminContracts-action-listFeedbackStructuredEntries-title = List feedback structured entries
mcpAdminContracts-action-listFeedbackStructuredEntries-description = Page through single bug reports or reviews, as classifications only, without their text or sender. Set filters.packetType, then use only that kind's filters: surfaceId, buildId and severity for bugs, or satisfaction for reviews.
mcpAdminContracts-action-listFeedbackStructuredEntries-note = The filters must be exactly one variant, which is checked before they are flattened into the query.

mcpAdminContracts-action-getFeedbackGameReconstruction-title = Get feedback game reconstruction
mcpAdminContracts-action-getFeedbackGameReconstruction-description = Read how to rebuild the scene of one game bug report from curated assets and coarse diagnostics. It is not a screenshot, and must not be presented as one. It expires within 30 days.
mcpAdminContracts-action-getFeedbackGameReconstruction-note = One point read. A reconstruction that is absent, expired or unavailable gets the same not-found answer.
